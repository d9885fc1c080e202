function quit(varargin)
  error('octport:exit', 'quit() would end Octave');
end
