function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  %
  % Fit a linear model: take num_iters steps of size alpha downhill from theta.
  % J_history holds the cost after each step.
  %
  % From the study note "Machine Learning Study Notes - Gradient Descent",
  % unchanged. What the note calls cost is the gradient of J, times m.
  %
  % See also: computeCost, gradientDescentTol, gradientDescentDecay, normalEqn.

  m = length(y); % number of training examples
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    cost = X'*((X*theta)-y);
    theta = theta - ((alpha/m)*cost);
    J_history(iter) = computeCost(X, y, theta);
  end
end

%!demo
%! X = [1 0.5; 1 1.5; 1 -2; 1 4; 1 2.5];
%! y = [2; 3.5; -1; 8; 4.5];
%! [theta, J_history] = gradientDescent(X, y, [0.5; -0.25], 0.05, 8)

%!test
%! theta = gradientDescent([1 1; 1 2; 1 3], [3; 5; 7], [0; 0], 0.3, 800);
%! assert (theta, [1; 2], 1e-9)
