function value = octport_probe_value(id, value)
  % Return VALUE, and log a small example of each new signature (type and traits) at the probe ID.
  persistent is_logged = false(2^16, 16);
  if isscalar(value) && isa(value, 'double') && isreal(value)  % a fast path for inner loops
    signature = 1 + (value == 0) + 2 * (value ~= value) + 4 * (value == fix(value)) ...
                + 8 * (abs(value) >= 1e6);
    if is_logged(id, signature)
      return
    end
    is_logged(id, signature) = true;
  end
  log_value(id, value);
end

function log_value(id, value)
  global octport_log
  traits = false(1, 8);
  if isnumeric(value) || islogical(value)
    elements = value(:);
    % In the order of TRAITS in compiler/profile.py.
    traits = [numel(value) == 1, size(value, 1) == 1, any(isnan(elements)), ...
              any(elements == 0), all(elements == fix(elements)), ...
              issquare(value) && issymmetric(value), iscomplex(value), any(abs(elements) >= 1e6)];
  end
  signature = [id, traits, min(size(value, 1), 2), min(size(value, 2), 2), ndims(value), ...
               islogical(value), ischar(value), iscell(value), isstruct(value)];
  if ~isfield(octport_log, 'signatures')
    octport_log.signatures = zeros(0, numel(signature));
    octport_log.examples = {};
  end
  if ~any(all(octport_log.signatures == signature, 2))
    octport_log.signatures(end + 1, :) = signature;
    octport_log.examples{end + 1} = truncate_value(value);
  end
end

function value = truncate_value(value)
  if isnumeric(value) || islogical(value)
    value = value(1:min(end, 2), 1:min(end, 2), 1:min(end, 2));
  elseif isstruct(value) && isscalar(value)
    value = structfun(@truncate_value, value, 'UniformOutput', false);
  end
end
