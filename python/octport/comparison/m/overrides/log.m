function y = log(x)
  % The built-in log, but exposing the rounding of log(1 - h), which input perturbations miss.
  % A small X that is an integer multiple of eps/2 is treated as the result of such a subtraction.
  if isa(x, 'double') && isreal(x)
    x = x + eps / 2 * (x > 0 & x < 1e-3 & x * 2^53 == fix(x * 2^53));
  end
  y = builtin('log', x);
end
