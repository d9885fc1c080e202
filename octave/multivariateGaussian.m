function p = multivariateGaussian(X, mu, Sigma2)
  % p = multivariateGaussian(X, mu, Sigma2)
  %
  % The Gaussian density at each row of X. Rows of low density are anomalies.
  % Sigma2 is a covariance matrix, or a vector of variances.
  %
  % See also: estimateGaussian.

  k = length(mu);
  if isvector(Sigma2)
    Sigma2 = diag(Sigma2);
  end
  D = X - mu(:)';
  distances = sum((D / Sigma2) .* D, 2);
  p = exp(-distances / 2) / sqrt((2 * pi)^k * det(Sigma2));
end

%!demo
%! X = [0.5 -1 2; 1.5 0.25 0; -2 1 1.25; 0.75 2 -0.5; -0.5 -1.5 1];
%! p = multivariateGaussian(X, [0.25; -0.5; 1], [1.5; 2; 0.75])

%!assert (multivariateGaussian([1 2], [1; 2], [2 1; 1 1]), 1 / (2 * pi), 1e-15)
