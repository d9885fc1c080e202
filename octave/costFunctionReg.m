function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % [J, grad] = costFunctionReg(theta, X, y, lambda)
  %
  % The cost of logistic regression and its gradient, with a penalty of weight
  % lambda on every parameter but the intercept, theta(1).
  %
  % See also: costFunction, mapFeature, trainLogistic.

  m = length(y);
  h = sigmoid(X * theta);
  penalty = lambda / (2 * m) * sum(theta(2:end) .^ 2);
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m + penalty;
  grad = X' * (h - y) / m;
  grad(2:end) = grad(2:end) + lambda / m * theta(2:end);
end

%!demo
%! X = [1 0.5 -1; 1 1.5 0.25; 1 -2 1; 1 0.75 2; 1 -0.5 -1.5; 1 1 0.5];
%! y = [1; 0; 0; 1; 0; 1];
%! [J, grad] = costFunctionReg([0.25; -0.5; 0.75], X, y, 1.5)

%!assert (costFunctionReg([2; -1], [1 2; 1 2], [1; 0], 4), log(2) + 1, 1e-15)
