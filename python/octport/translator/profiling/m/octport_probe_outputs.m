function varargout = octport_probe_outputs(id, call)
  % Like octport_probe_value, for a CALL with several outputs.
  [varargout{1:nargout}] = call();
  names = arrayfun(@(k) sprintf('output%d', k), 1:nargout, 'UniformOutput', false);
  octport_probe_value(id, cell2struct(varargout, names, 2));
end
