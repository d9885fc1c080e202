function varargout = octport_record_outputs(call)
  % Evaluate CALL, which Python cannot reproduce exactly, and append its outputs to the replay
  % buffer: the output count, then the size and elements of each output.
  global octport_log
  [varargout{1:max(nargout, 1)}] = call();
  entry = numel(varargout);
  for output = varargout
    entry = [entry; size(output{1})'; output{1}(:)];
  end
  if ~isfield(octport_log, 'replay_buffer')
    octport_log.replay_buffer = 0;
    octport_log.replay_length = 0;
  end
  new_length = octport_log.replay_length + numel(entry);
  if new_length > numel(octport_log.replay_buffer)
    octport_log.replay_buffer(2 * new_length) = 0;  % doubling avoids a copy for every entry
  end
  octport_log.replay_buffer(octport_log.replay_length + 1:new_length) = entry;
  octport_log.replay_length = new_length;
end
