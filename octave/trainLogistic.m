function theta = trainLogistic(X, y, lambda)
  % theta = trainLogistic(X, y, lambda)
  %
  % The theta that minimises costFunctionReg. A lambda of 0 gives plain logistic
  % regression. X starts with a column of ones. lambda is non-negative.
  %
  % fminunc stops when it is near enough, and every optimiser has its own idea of
  % that. Newton's method goes the rest of the way, so that the answer depends on
  % the data alone. It is an error if no single theta is best.
  %
  % See also: costFunctionReg, oneVsAll, fminunc.

  [m, n] = size(X);
  cost = @(t) costFunctionReg(t, X, y, lambda);
  theta = fminunc(cost, zeros(n, 1), optimset('GradObj', 'on', 'MaxIter', 400));

  for iter = 1:20
    [~, grad] = cost(theta);
    h = sigmoid(X * theta);
    H = (X' * diag(h .* (1 - h)) * X + lambda * diag([0; ones(n - 1, 1)])) / m;
    if rank(H) < n || all(y == y(1))
      break;
    end
    step = H \ grad;
    theta = theta - step;
    if norm(step) < 1e-9 * (1 + norm(theta))
      return;
    end
  end
  error('trainLogistic: no single best theta: give both classes, raise lambda or normalise X');
end

%!demo
%! X = [1 0.5 -1; 1 1.5 0.25; 1 -2 1; 1 0.75 2; 1 -0.5 -1.5; 1 1 0.5];
%! y = [1; 0; 0; 1; 0; 1];
%! theta = trainLogistic(X, y, 1.5)

%!assert (trainLogistic([1; 1; 1; 1], [1; 1; 1; 0], 0), log(3), 1e-14)
%!error <no single best theta> trainLogistic([1 -1; 1 -2; 1 1; 1 2], [0; 0; 1; 1], 0)
