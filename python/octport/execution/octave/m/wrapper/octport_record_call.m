function recorded_calls = octport_record_call(name, args, output_count)
  % Record a call. With no arguments, return the recorded calls and clear them.
  % For each NAME, argument count and OUTPUT_COUNT, keep calls 1 to 4, 16, 256 and 4096.
  mlock();  % survives a script's `clear all`
  persistent calls = {};
  persistent counts = struct();
  if nargin == 0
    recorded_calls = calls;
    calls = {};
    counts = struct();
    return;
  end
  signature = sprintf('%s_%d_%d', name, numel(args), output_count);
  if ~isfield(counts, signature)
    counts.(signature) = 0;
  end
  counts.(signature) += 1;
  if any(counts.(signature) == [1 2 3 4 16 256 4096])
    calls{end + 1} = {name, args, output_count};
  end
end
