function varargout = octport_evaluate_site(site, varargin)
  % Evaluate the operation at SITE, with the active mutant if that belongs to SITE. Otherwise return
  % the original result, and add each watched mutant whose result differs to octport_infected.
  global octport_originals octport_mutants octport_watched_sites octport_infected
  global octport_active_mutant octport_step_budget
  if --octport_step_budget < 0  % a mutant may cause an infinite loop
    error('octport:step-budget', 'out of steps');
  end
  output_count = max(nargout, 1);
  if site == octport_active_mutant(1)
    [varargout{1:output_count}] = octport_mutants{octport_active_mutant(2)}(varargin{:});
    return;
  end
  [varargout{1:output_count}] = octport_originals{site}(varargin{:});
  for k = find(octport_watched_sites == site)
    try
      [mutant_outputs{1:output_count}] = octport_mutants{k}(varargin{:});
      if octport_values_differ(varargout{end}, mutant_outputs{end})
        octport_infected(end + 1) = k;
        octport_watched_sites(k) = 0;
      end
    end
  end
end
