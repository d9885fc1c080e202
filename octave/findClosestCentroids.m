function idx = findClosestCentroids(X, centroids)
  % idx = findClosestCentroids(X, centroids)
  %
  % For each row of X, the number of the nearest row of centroids, counted from
  % 1. A tie goes to the first. A centroid of NaN is passed over.
  %
  % See also: computeCentroids, runkMeans.

  K = size(centroids, 1);
  distances = zeros(size(X, 1), K);
  for k = 1:K
    distances(:,k) = sum((X - centroids(k,:)) .^ 2, 2);
  end
  [~, idx] = min(distances, [], 2);
end

%!demo
%! X = [0.5 -1; 1.5 0.25; -2 1; 0.75 2; -0.5 -1.5; 1 0.5; -1.25 0.75];
%! idx = findClosestCentroids(X, [1 1.25; -1.5 0.5; 0.25 -1])

%!assert (findClosestCentroids([0 0; 5 5; 2 2], [NaN NaN; 1 1; 3 3]), [2; 3; 2])
