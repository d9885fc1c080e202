function p = predictOneVsAll(all_theta, X)
  % p = predictOneVsAll(all_theta, X)
  %
  % The label, counted from 1, whose classifier scores highest for each row of X.
  % X comes without the column of ones.
  %
  % See also: oneVsAll.

  m = size(X, 1);
  scores = [ones(m, 1), X] * all_theta';
  [~, p] = max(scores, [], 2);
end

%!demo
%! all_theta = [0.5 -0.25 -1.5; -0.75 0.5 1.25; 0.25 -1.75 0.5; -0.5 1.5 -0.25];
%! X = [0.5 -1; 1.5 0.25; -2 1; 0.75 2; -0.5 -1.5];
%! p = predictOneVsAll(all_theta, X)

%!assert (predictOneVsAll([0 -1; 0 1], [-2; 3; 0]), [1; 2; 1])
