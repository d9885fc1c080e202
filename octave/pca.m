function [U, S] = pca(X)
  % [U, S] = pca(X)
  %
  % The principal directions of X, whose columns should have mean 0. They are the
  % columns of U, strongest first, and their variances are on the diagonal of S.
  % svd may give a direction or its opposite, and either is right.
  %
  % See also: featureNormalize, svd.

  m = size(X, 1);
  Sigma = X' * X / m;
  [~, S, V] = svd(Sigma);
  U = V; % the columns of V are the directions
end

%!demo
%! X = [2 1 -0.5; -1.5 0.25 1; 3 2.5 0.75; -2.5 -1.75 0.5; -1 -2 -1.75];
%! [U, S] = pca(X)

%!test
%! [U, S] = pca([3 4; -3 -4]);
%! assert ([abs(U(:,1)), diag(S)], [0.6 25; 0.8 0], 1e-14)
