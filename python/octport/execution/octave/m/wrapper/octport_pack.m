function packed = octport_pack(value)
  % Encode VALUE as real arrays and tagged cells, which a MAT file preserves exactly.
  % mat_codec.py names the tags.
  if ischar(value)
    packed = {1, size(value), uint8(value(:))};
  elseif isnumeric(value) || islogical(value)
    packed = full(value);
    if iscomplex(packed)
      packed = {6, real(packed), imag(packed)};
    end
  elseif iscell(value)
    packed = {2, size(value), pack_items(value)};
  elseif isstruct(value)
    packed = {3, size(value), pack_items(fieldnames(value)), pack_items(struct2cell(value))};
  elseif is_function_handle(value)
    handle_info = functions(value);
    captured = struct();
    if isfield(handle_info, 'workspace') && ~isempty(handle_info.workspace)
      captured = handle_info.workspace{1};
    end
    packed = {4, octport_pack(func2str(value)), octport_pack(captured)};
  elseif isa(value, 'inline')
    packed = octport_pack(str2func(['@(' strjoin(argnames(value)', ', ') ') ' formula(value)]));
  else
    packed = {5, octport_pack(class(value))};
  end
end

function items = pack_items(items)
  items = items(:);
  is_plain = cellfun('isclass', items, 'double') & cellfun('isreal', items);
  is_plain &= ~cellfun(@issparse, items);
  items(~is_plain) = cellfun(@octport_pack, items(~is_plain), 'UniformOutput', false);
end
