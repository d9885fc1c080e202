function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  % [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  %
  % The cost of collaborative filtering and its gradient. Y(i, j) is the rating of
  % movie i by user j, and counts only where R(i, j) is true. params is
  % [X(:); Theta(:)], the features of the movies and then those of the users.
  %
  % See also: computeNumericalGradient.

  split = num_movies * num_features;
  X = reshape(params(1:split), num_movies, num_features);
  Theta = reshape(params(split+1:end), num_users, num_features);

  errors = X * Theta' - Y;
  errors(~R) = 0;
  J = sum(errors(:) .^ 2) / 2 + lambda / 2 * sum(params .^ 2);
  X_grad = errors * Theta + lambda * X;
  Theta_grad = errors' * X + lambda * Theta;
  grad = [X_grad(:); Theta_grad(:)];
end

%!demo
%! Y = [5 4 2 1; 3 1 4 2; 1 2 5 4; 4 5 1 3; 2 3 3 5];
%! R = logical([1 1 0 1; 1 0 1 0; 0 1 1 1; 1 1 0 0; 0 0 1 1]);
%! params = sin(1:27)';
%! [J, grad] = cofiCostFunc(params, Y, R, 4, 5, 3, 1.5)

%!assert (cofiCostFunc([2; 1; 3], [5 1], [1 0], 2, 1, 1, 0), 4.5)
