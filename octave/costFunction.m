function [J, grad] = costFunction(theta, X, y)
  % [J, grad] = costFunction(theta, X, y)
  %
  % The cost of logistic regression and its gradient. y holds zeros and ones.
  % This is the textbook formula: once X*theta passes about 37, h rounds to 1
  % and J is NaN or Inf. grad stays right.
  %
  % See also: costFunctionReg, sigmoid.

  m = length(y);
  h = sigmoid(X * theta);
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m;
  grad = X' * (h - y) / m;
end

%!demo
%! X = [1 0.5 -1; 1 1.5 0.25; 1 -2 1; 1 0.75 2; 1 -0.5 -1.5; 1 1 0.5];
%! y = [1; 0; 0; 1; 0; 1];
%! [J, grad] = costFunction([0.25; -0.5; 0.75], X, y)

%!assert (costFunction([0; 0], [1 2; 1 -1; 1 3], [1; 0; 1]), log(2), 1e-15)
