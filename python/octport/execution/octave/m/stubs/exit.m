function exit(varargin)
  error('octport:exit', 'exit() would end Octave');
end
