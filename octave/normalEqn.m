function theta = normalEqn(X, y)
  % theta = normalEqn(X, y)
  %
  % The least-squares solution, in one step. Where columns of X depend on each
  % other, it is the shortest of the thetas that fit equally well.
  %
  % pinv(X)*y equals the textbook pinv(X'*X)*X'*y, and loses half as many digits.
  %
  % See also: gradientDescent.

  theta = pinv(X) * y;
end

%!demo
%! X = [1 0.5 3; 1 1.5 -1; 1 -2 2; 1 4 0.5; 1 2.5 -3];
%! y = [2; 3.5; -1; 8; 4.5];
%! theta = normalEqn(X, y)

%!assert (normalEqn([1 1; 1 2; 1 3], [3; 5; 7]), [1; 2], 1e-13)
