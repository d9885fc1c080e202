function [centroids, idx] = runkMeans(X, initial_centroids, max_iters)
  % [centroids, idx] = runkMeans(X, initial_centroids, max_iters)
  %
  % Cluster the rows of X. Each of max_iters rounds gives every row to its nearest
  % centroid, then moves every centroid to the mean of its rows. A centroid that
  % gets no rows becomes NaN and takes no further part.
  %
  % See also: findClosestCentroids, computeCentroids.

  K = size(initial_centroids, 1);
  centroids = initial_centroids;
  idx = zeros(size(X, 1), 1);
  for iter = 1:max_iters
    idx = findClosestCentroids(X, centroids);
    centroids = computeCentroids(X, idx, K);
  end
end

%!demo
%! X = 3 * [sin(1:30)', cos((1:30) .^ 2)'];
%! [centroids, idx] = runkMeans(X, [1.5 0.5; 0.5 1.5; 1 -0.25], 2)

%!assert (runkMeans([0; 1; 10; 11], [0; 1], 3), [0.5; 10.5])
