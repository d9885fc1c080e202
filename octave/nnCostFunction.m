function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda)
  % [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda)
  %
  % The cost of a two-layer network, and its gradient by backpropagation.
  % nn_params is [Theta1(:); Theta2(:)], and grad is unrolled in the same way.
  % y holds labels from 1 to num_labels. The bias weights have no penalty.
  %
  % See also: computeNumericalGradient, sigmoid.

  m = length(y);
  split = hidden_layer_size * (input_layer_size + 1);
  Theta1 = reshape(nn_params(1:split), hidden_layer_size, input_layer_size + 1);
  Theta2 = reshape(nn_params(split+1:end), num_labels, hidden_layer_size + 1);
  identity = eye(num_labels);
  Y = identity(y,:);

  % Forwards
  A1 = [ones(m, 1), X];
  hidden = sigmoid(A1 * Theta1');
  A2 = [ones(m, 1), hidden];
  H = sigmoid(A2 * Theta2');
  squares = sum(sum(Theta1(:,2:end) .^ 2)) + sum(sum(Theta2(:,2:end) .^ 2));
  J = -sum(sum(Y .* log(H) + (1 - Y) .* log(1 - H))) / m + lambda / (2 * m) * squares;

  % Backwards
  delta3 = H - Y;
  delta2 = (delta3 * Theta2(:,2:end)) .* hidden .* (1 - hidden);
  Theta1_grad = delta2' * A1 / m;
  Theta2_grad = delta3' * A2 / m;
  Theta1_grad(:,2:end) += lambda / m * Theta1(:,2:end);
  Theta2_grad(:,2:end) += lambda / m * Theta2(:,2:end);
  grad = [Theta1_grad(:); Theta2_grad(:)];
end

%!demo
%! X = [0.5 -1; 1.5 0.25; -2 1; 0.75 2; -0.5 -1.5; 1 0.5; -1.25 0.75];
%! y = [1; 2; 3; 2; 1; 2; 3];
%! nn_params = sin(1:27)' / 2;
%! [J, grad] = nnCostFunction(nn_params, 2, 4, 3, X, y, 1.5)

%!assert (nnCostFunction(zeros(13, 1), 1, 2, 3, [4; 5], [1; 3], 1), 3 * log(2), 1e-15)
