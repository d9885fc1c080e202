function x = octport_perturb(x, includes_integers)
  % Change the last bits of X. Integers may be counts or indexes, so by default they are kept.
  % In draw 1 the change depends only on the magnitude, which preserves ties and symmetry.
  % In the others it depends on the index too, as a residue may vanish by symmetry.
  if isa(x, 'double') && ~issparse(x)
    [mantissa, exponent] = log2(abs(x));
    is_perturbed = isfinite(x) & (nargin > 1 | x ~= fix(x));
    draw = octport_draw();
    indexes = reshape(1:numel(x), size(x));
    phase = draw * (sqrt(2e9) * mantissa + exponent) + (draw - 1) * indexes .^ 2;
    x(is_perturbed) .*= 1 + 8 * eps * octport_gain() * sin(phase(is_perturbed));
  end
end
