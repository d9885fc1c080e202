function keyboard(varargin)
  error('keyboard() needs keyboard input, which is not available here: remove it');
end
