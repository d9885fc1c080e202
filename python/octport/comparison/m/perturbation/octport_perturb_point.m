function varargout = octport_perturb_point(solver, objective, start, varargin)
  % Call a minimizer or a root finder, and move its solution by the error that it may have.
  [varargout{1:nargout}] = feval(solver.name, objective, start, varargin{:});
  accuracy = solver.get_accuracy(octport_get_option(varargin, solver.option, solver.default));
  x = varargout{1};
  % Near zero the stopping rule is absolute, unless the whole problem is on a small scale.
  min_magnitude = min(norm([x(:); start(:)], Inf), 1) / 10;
  varargout{1} = x + accuracy * (abs(x) + min_magnitude) .* octport_get_signs(size(x));
  % The second output is the objective's value, except that of fmincg, which is its history.
  if nargout > 1 && ~strcmp(solver.name, 'fmincg') && is_function_handle(objective)
    varargout{2}(:) = objective(varargout{1});
  end
end
