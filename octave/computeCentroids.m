function centroids = computeCentroids(X, idx, K)
  % centroids = computeCentroids(X, idx, K)
  %
  % The mean of each of K clusters, where idx gives the cluster of each row of X,
  % counted from 1. A cluster with no members has a centroid of NaN.
  %
  % See also: findClosestCentroids, runkMeans.

  if !all(ismember(idx, 1:K))
    error('computeCentroids: idx must hold cluster numbers from 1 to K');
  end
  centroids = zeros(K, size(X, 2));
  for k = 1:K
    members = idx == k;
    centroids(k,:) = sum(X(members,:), 1) / sum(members);
  end
end

%!demo
%! X = [0.5 -1; 1.5 0.25; -2 1; 0.75 2; -0.5 -1.5; 1 0.5; -1.25 0.75];
%! centroids = computeCentroids(X, [3; 1; 2; 1; 3; 1; 2], 3)

%!assert (computeCentroids([0 0; 2 4; 7 8], [1; 1; 3], 3), [1 2; NaN NaN; 7 8])
%!error <from 1 to K> computeCentroids([1; 2], [0; 1], 2)
