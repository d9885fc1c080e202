function differ = octport_values_differ(a, b)
  % Return whether A and B differ by much more than rounding error.
  if ~size_equal(a, b)
    differ = true;
  elseif isfloat(a) && isfloat(b)
    differ = any((abs(a - b) > 1e-9 * (1 + abs(a)) | isnan(a) ~= isnan(b))(:));
  elseif islogical(a) && islogical(b)
    differ = any((a ~= b)(:));
  else
    differ = ~isequaln(a, b);
  end
end
