function varargout = octport_perturb_trajectory(solver, varargin)
  % Call an ODE solver, and move its solution by the global error that its tolerances allow.
  %
  % The tolerances bound the error of one step. How those errors add up depends on the equation,
  % so it is measured: the equation is solved again, with looser tolerances in each draw.
  [varargout{1:nargout}] = feval(solver.name, varargin{:});
  loosening = 2 ^ (octport_draw() - 1);
  if strcmp(solver.name, 'lsode')
    varargout{1} = perturb_lsode(solver, varargin, varargout{1}, loosening);
  elseif isstruct(varargout{1})
    solution = varargout{1};
    varargout{1}.y = perturb_ode(solver, varargin, solution.x, solution.y.', loosening).';
  else
    varargout{2} = perturb_ode(solver, varargin, varargout{1:2}, loosening);
  end
end

function y = perturb_ode(solver, args, times, y, loosening)
  if numel(args) < 4 || ~isstruct(args{4})
    args = [args(1:3), {struct()}, args(4:end)];
  end
  options = args{4};
  relative = octport_get_option({options}, 'RelTol', solver.default);
  absolute = octport_get_option({options}, 'AbsTol', 1e-6);
  options.RelTol = loosening * relative;
  options.AbsTol = loosening * absolute;
  % Octave's default limit on the step makes it more accurate than its tolerances require.
  options.MaxStep = octport_get_option({options}, 'MaxStep', abs(times(end) - times(1)));
  options.Events = [];
  [~, loose] = feval(solver.name, args{1}, times, args{3}, options, args{5:end});
  if numel(times) == 2  % a range, for which the solver returns its own steps
    loose = loose([1, end], :);
  end
  y = add_global_error(y, loose, solver.get_accuracy(relative), absolute);
end

function y = perturb_lsode(solver, args, y, loosening)
  relative = lsode_options('relative tolerance');
  absolute = lsode_options('absolute tolerance');
  unwind_protect
    lsode_options('relative tolerance', 2 * loosening * relative);
    lsode_options('absolute tolerance', 2 * loosening * absolute);
    loose = lsode(args{:});
  unwind_protect_cleanup
    lsode_options('relative tolerance', relative);
    lsode_options('absolute tolerance', absolute);
  end_unwind_protect
  y = add_global_error(y, loose, solver.get_accuracy(relative), absolute);
end

function y = add_global_error(y, loose, relative, absolute)
  % Each column is a state variable. It keeps the error of its earlier, larger values.
  magnitude = cummax(abs(y), 1);
  local_error = relative * magnitude + absolute(:).';
  % Another solver takes other steps, so it may commit twice that error, and at other times.
  global_error = 2 * max(abs(loose - y), [], 1);
  % Beyond a tenth of the state, as in a chaotic system, a match would no longer be evidence.
  global_error = min(global_error, magnitude / 10);
  y += (local_error + global_error) .* octport_get_signs([1, columns(y)]);
end
