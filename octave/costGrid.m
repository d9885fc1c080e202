function J_vals = costGrid(X, y, theta0_vals, theta1_vals)
  % J_vals = costGrid(X, y, theta0_vals, theta1_vals)
  %
  % The cost over a grid of two parameters: J_vals(i, j) is the cost at
  % [theta0_vals(i); theta1_vals(j)]. surf and contour want its transpose.
  %
  % See also: computeCost.

  J_vals = zeros(length(theta0_vals), length(theta1_vals));
  for i = 1:length(theta0_vals)
    for j = 1:length(theta1_vals)
      J_vals(i, j) = computeCost(X, y, [theta0_vals(i); theta1_vals(j)]);
    end
  end
end

%!demo
%! X = [1 0.5; 1 1.5; 1 -2; 1 4; 1 2.5];
%! y = [2; 3.5; -1; 8; 4.5];
%! J_vals = costGrid(X, y, [-1 0.5 2], [-0.5 0.25 1.5 3])

%!assert (costGrid([1 1; 1 2; 1 3], [3; 5; 7], [0 1 3], 2), [0.5; 0; 2], 1e-15)
