function numgrad = computeNumericalGradient(J, theta)
  % numgrad = computeNumericalGradient(J, theta)
  %
  % Estimate the gradient of the function J at theta, by nudging one parameter
  % at a time. A gradient worked out by hand should match to about 8 digits.
  %
  % See also: nnCostFunction, cofiCostFunc.

  e = 1e-4;
  numgrad = zeros(size(theta));
  for p = 1:numel(theta)
    perturb = zeros(size(theta));
    perturb(p) = e;
    numgrad(p) = (J(theta + perturb) - J(theta - perturb)) / (2 * e);
  end
end

%!demo
%! J = @(t) sum(t .^ 3) + t(1) * t(2);
%! numgrad = computeNumericalGradient(J, [0.5; -1.25; 2])

%!assert (computeNumericalGradient(@(t) sum(t .^ 2), [1; -2; 3]), [2; -4; 6], 1e-9)
