function [X_norm, mu, sigma] = featureNormalize(X)
  % [X_norm, mu, sigma] = featureNormalize(X)
  %
  % Give each column of X mean 0 and standard deviation 1, so that one step size
  % suits every feature. A constant column gets a sigma of 1 and becomes zeros.
  % Add the column of ones afterwards.
  %
  % See also: gradientDescent, estimateGaussian.

  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  sigma(all(X == X(1,:), 1)) = 1;
  X_norm = (X - mu) ./ sigma;
end

%!demo
%! X = [120 3 -0.5; 85 2 1.25; 210 5 0.75; 150 4 -2; 60 1 3.5];
%! [X_norm, mu, sigma] = featureNormalize(X)

%!assert (featureNormalize([1 10; 2 30; 3 50]), [-1 -1; 0 0; 1 1], 1e-15)
