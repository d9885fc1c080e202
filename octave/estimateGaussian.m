function [mu, sigma2] = estimateGaussian(X)
  % [mu, sigma2] = estimateGaussian(X)
  %
  % The mean and variance of each feature, as columns. The variance divides by
  % the number of examples, m, which the first 1 in var(X, 1, 1) asks for.
  %
  % See also: multivariateGaussian, featureNormalize.

  mu = mean(X, 1)';
  sigma2 = var(X, 1, 1)';
end

%!demo
%! X = [14 3 -0.5; 12.5 2 1.25; 15.25 5 0.75; 13 4 -2; 11 1.5 3.5];
%! [mu, sigma2] = estimateGaussian(X)

%!assert (nthargout(2, @estimateGaussian, [1 10; 3 16]), [1; 9])
