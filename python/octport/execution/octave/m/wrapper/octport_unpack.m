function value = octport_unpack(value)
  % Decode a VALUE in the format of octport_pack. The subfunctions are visible to a decoded handle,
  % so their names have a prefix.
  if ~iscell(value)
    return;
  end
  switch value{1}
    case 1  % text
      value = reshape(char(value{3}), value{2});
    case 2  % cell
      value = reshape(octport_unpack_items(value{3}), value{2});
    case 3  % struct
      names = octport_unpack_items(value{3});
      fields = reshape(octport_unpack_items(value{4}), numel(names), prod(value{2}));
      value = reshape(cell2struct(fields, names(:), 1), value{2});
    case 4  % function handle
      value = octport_make_handle(octport_unpack(value{2}), octport_unpack(value{3}));
    case 6  % complex
      value = complex(value{2}, value{3});
  end
end

function items = octport_unpack_items(items)
  is_tagged = cellfun('isclass', items, 'cell');
  items(is_tagged) = cellfun(@octport_unpack, items(is_tagged), 'UniformOutput', false);
end

function octport_handle = octport_make_handle(octport_text, octport_captured)
  for [octport_value, octport_name] = octport_captured
    eval([octport_name ' = octport_value;']);
  end
  octport_handle = eval(octport_text);
end
