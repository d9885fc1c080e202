function J = computeCost(X, y, theta)
  % J = computeCost(X, y, theta)
  %
  % The cost of a linear model: half the mean squared error of X*theta against y.
  % X has a row for each example. y and theta are columns.
  %
  % From the study note "Machine Learning Study Notes - Gradient Descent", with
  % two repairs. The note never defines m, so its version cannot run. It also
  % lacks the semicolon, so it would print J on every call.
  %
  % See also: gradientDescent, costGrid.

  m = length(y);
  J = 0.5*1/m*sum((X*theta-y).^2);
end

%!demo
%! X = [1 0.5; 1 1.5; 1 -2; 1 4; 1 2.5];
%! y = [2; 3.5; -1; 8; 4.5];
%! J = computeCost(X, y, [0.5; 1.25])

%!assert (computeCost([1 1; 1 2; 1 3], [3; 5; 7], [1; 2]), 0)
%!assert (computeCost([1 1; 1 2; 1 3], [3; 5; 7], [0; 2]), 0.5, 1e-15)
