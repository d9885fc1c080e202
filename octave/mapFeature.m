function out = mapFeature(X1, X2)
  % out = mapFeature(X1, X2)
  %
  % The 28 polynomial terms of two feature columns, up to degree 6:
  % 1, X1, X2, X1.^2, X1.*X2, X2.^2, X1.^3 and so on.
  %
  % See also: costFunctionReg.

  degree = 6;
  out = ones(length(X1), 1);
  for i = 1:degree
    for j = 0:i
      out = [out, X1 .^ (i - j) .* X2 .^ j];
    end
  end
end

%!demo
%! out = mapFeature([0.5; -1.25; 2; 0.75], [1.5; 0.25; -0.5; -1])

%!assert (mapFeature(2, 3)([1:6, end]), [1 2 3 4 6 9 729])
