function [theta, J_history] = gradientDescentTol(X, y, theta, alpha, num_iters, tol)
  % [theta, J_history] = gradientDescentTol(X, y, theta, alpha, num_iters, tol)
  %
  % Gradient descent that stops at the first step that changes J by less than
  % tol, or after num_iters steps. J_history ends with the last step taken.
  %
  % See also: gradientDescent, gradientDescentDecay.

  m = length(y);
  J_history = zeros(num_iters, 1);
  J_before = computeCost(X, y, theta);
  for iter = 1:num_iters
    cost = X'*((X*theta)-y);
    theta = theta - ((alpha/m)*cost);
    J_history(iter) = computeCost(X, y, theta);
    if abs(J_before - J_history(iter)) < tol
      J_history = J_history(1:iter);
      break;
    end
    J_before = J_history(iter);
  end
end

%!demo
%! X = [1 0.5; 1 1.5; 1 -2; 1 4; 1 2.5];
%! y = [2; 3.5; -1; 8; 4.5];
%! [theta, J_history] = gradientDescentTol(X, y, [0.5; -0.25], 0.05, 40, 0.05)

%!test
%! [~, J_history] = gradientDescentTol([1 1; 1 2; 1 3], [3; 5; 7], [0; 0], 0.1, 500, 1e-4);
%! assert (find(abs(diff(J_history)) < 1e-4), length(J_history) - 1)
