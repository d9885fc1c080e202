function all_theta = oneVsAll(X, y, num_labels, lambda)
  % all_theta = oneVsAll(X, y, num_labels, lambda)
  %
  % Train a logistic classifier for each label from 1 to num_labels. Row c of
  % all_theta tells label c from the rest. X comes without the column of ones.
  %
  % See also: predictOneVsAll, trainLogistic.

  if !isequal(unique(y)', 1:num_labels)
    error('oneVsAll: y must hold every label from 1 to num_labels, and no other');
  end
  [m, n] = size(X);
  X = [ones(m, 1), X];
  all_theta = zeros(num_labels, n + 1);
  for c = 1:num_labels
    all_theta(c,:) = trainLogistic(X, y == c, lambda);
  end
end

%!demo
%! X = [0.5 -1; 1.5 0.25; -2 1; 0.75 2; -0.5 -1.5; 1 0.5; -1.25 0.75; 2 -0.5];
%! y = [1; 4; 3; 2; 1; 2; 3; 4];
%! all_theta = oneVsAll(X, y, 4, 0.5)

%!assert (oneVsAll([1; -1; 1; -1], [1; 1; 2; 2], 2, 1), zeros(2), 1e-15)
%!error <every label from 1> oneVsAll([1; 2; 3], [0; 1; 2], 3, 1)
