% demoGradientDescent
%
% Fit a line by gradient descent, watch J settle, and plot the result.
% It loads yourdata.txt (an "x,y" pair a line) from the current folder.
% Without that file, it makes up 97 points.
%
% After the script in the study note "Machine Learning Study Notes - Gradient Descent".
%
% See also: computeCost, gradientDescent.

addpath(fileparts(mfilename('fullpath'))); % Octave only: Python looks beside a script anyway

if isfile('yourdata.txt')
  data = load('yourdata.txt');
else
  x = linspace(-2, 5, 97)';
  data = [x, 4 + 1.5*x + sin(30*x)];
end
y = data(:,2);
m = length(y);

X = [ones(m, 1), data(:,1)]; % add a column of ones to x
theta = zeros(2, 1);
iterations = 1500;
alpha = 0.01;

printf('J at the start: %.6f\n', computeCost(X, y, theta));
[theta, J_history] = gradientDescent(X, y, theta, alpha, iterations);
for iter = 250:250:iterations
  printf('J after %d steps: %.6f\n', iter, J_history(iter));
end
printf('theta: %.4f %.4f\n', theta(1), theta(2));

% Octave only: unlike Matplotlib, it cannot draw without a screen and a toolkit.
if have_window_system() && !isempty(available_graphics_toolkits())
  subplot(1, 2, 1);
  plot(X(:,2), y, 'x', X(:,2), X*theta, '-');
  xlabel('x');
  ylabel('y');
  subplot(1, 2, 2);
  plot(1:iterations, J_history);
  xlabel('iteration');
  ylabel('J');
end

%!demo
%! demoGradientDescent

%!test
%! evalc('demoGradientDescent');
%! assert (J_history(end) < J_history(1))
