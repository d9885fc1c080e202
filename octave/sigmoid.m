function g = sigmoid(z)
  % g = sigmoid(z)
  %
  % The logistic function of each element of z: a number between 0 and 1.
  %
  % See also: costFunction, nnCostFunction.

  g = 1 ./ (1 + exp(-z));
end

%!demo
%! g = sigmoid([-2 0.5 3; 1.25 -0.75 0])

%!assert (sigmoid([-1000 0 log(3) 1000]), [0 0.5 0.75 1], 1e-15)
