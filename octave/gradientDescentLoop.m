function [theta, J_history] = gradientDescentLoop(X, y, theta, alpha, num_iters)
  % [theta, J_history] = gradientDescentLoop(X, y, theta, alpha, num_iters)
  %
  % Gradient descent for a straight line, one parameter at a time. X is a column
  % of ones beside one feature. Both updates read tempTheta, so that the second
  % does not see the first.
  %
  % From the study note "Batch Gradient Descent", as a function. Its Y, len,
  % ITERATION and jTheta are y, m, num_iters and J_history here.
  %
  % See also: gradientDescent.

  if columns(X) != 2 || any(X(:,1) != 1)
    error('gradientDescentLoop: X must be a column of ones beside one feature');
  end
  m = length(y);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    tempTheta = theta;
    theta(1) = theta(1) - (alpha / m) * (sum(X * tempTheta - y));
    theta(2) = theta(2) - (alpha / m) * (sum((X * tempTheta - y) .* X(:,2)));
    J_history(iter) = sum((X * theta - y) .^ 2) / (2 * m);
  end
end

%!demo
%! X = [1 0.5; 1 1.5; 1 -2; 1 4; 1 2.5];
%! y = [2; 3.5; -1; 8; 4.5];
%! [theta, J_history] = gradientDescentLoop(X, y, [0.5; -0.25], 0.05, 8)

%!assert (gradientDescentLoop([1 1; 1 2; 1 3], [3; 5; 7], [0; 0], 0.3, 1), [1.5; 3.4], 1e-14)
%!error <column of ones> gradientDescentLoop([2 1; 1 2], [3; 5], [0; 0], 0.1, 1)
