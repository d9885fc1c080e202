function [theta, J_history] = gradientDescentDecay(X, y, theta, alpha, num_iters, decay, tol)
  % [theta, J_history] = gradientDescentDecay(X, y, theta, alpha, num_iters, decay, tol)
  %
  % Gradient descent whose step number t has size alpha / t^decay. A decay of 1
  % gives alpha/t, and 0.5 gives alpha/sqrt(t). It stops as gradientDescentTol
  % does, so a tol of 0 takes every step.
  %
  % The formula in the study note "Batch Gradient Descent" is garbled. Read as
  % the recurrence alpha(t+1) = alpha(t)/t, it shrinks like a factorial and the
  % descent stalls. We divide the first alpha each time instead.
  %
  % See also: gradientDescent, gradientDescentTol.

  m = length(y);
  J_history = zeros(num_iters, 1);
  J_before = computeCost(X, y, theta);
  for iter = 1:num_iters
    step = alpha / iter^decay;
    cost = X'*((X*theta)-y);
    theta = theta - ((step/m)*cost);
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
%! [theta, J_history] = gradientDescentDecay(X, y, [0.5; -0.25], 0.1, 40, 0.5, 0.02)

%!assert (gradientDescentDecay([1; 1], [3; 5], 0, 0.5, 2, 1, 0), 2.5)
