function varargout = octport_perturb_integral(solver, integrand, varargin)
  % Call a quadrature, and move the integral by the error that its tolerances allow.
  [varargout{1:nargout}] = feval(solver.name, integrand, varargin{:});
  [absolute, relative] = get_tolerances(solver, varargin(3:end));
  magnitude = abs(varargout{1});
  % An absolute tolerance must not excuse an integral whose integrand is merely small.
  max_ratio = 1e-3;
  if any(absolute > max_ratio * magnitude(:))
    total = feval(solver.name, @(x) abs(feval(integrand, x)), varargin{:});
    absolute = min(absolute, max_ratio * abs(total));
  end
  deviation = max(absolute, solver.get_accuracy(relative) * magnitude);
  varargout{1} += deviation .* octport_get_signs(size(deviation));
end

function [absolute, relative] = get_tolerances(solver, options)
  switch solver.name
    case 'quad'
      tolerances = [quad_options('absolute tolerance'), quad_options('relative tolerance')];
    case {'quadl', 'quadv'}
      tolerances = [1e-6, 0];
    otherwise
      tolerances = [octport_get_option(options, 'AbsTol', 1e-10), ...
                    octport_get_option(options, 'RelTol', solver.default)];
  end
  if ~isempty(options) && isnumeric(options{1})  % the positional form: [absolute, relative]
    tolerances(1:numel(options{1})) = options{1};
  end
  absolute = tolerances(1);
  relative = tolerances(2);
end
