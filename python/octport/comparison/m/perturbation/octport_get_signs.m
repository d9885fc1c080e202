function signs = octport_get_signs(shape)
  % In draw 1 all signs are positive. In the others they alternate, singly or in pairs.
  signs = ones(shape);
  if octport_draw() > 1
    signs(:) = 1 - 2 * bitget(1:numel(signs), octport_draw() - 1);
  end
end
