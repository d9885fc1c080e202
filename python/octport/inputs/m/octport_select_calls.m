function statuses = octport_select_calls(request)
  % Return the status of each of REQUEST.calls: 1 if it meets a goal that earlier calls did not, 2
  % if it also reaches an exceptional branch, -1 if it seems endless, and otherwise 0.
  %
  % The goals are the mutants, then the branches. Mutant k replaces originals{sites(k)} with
  % mutants{k}. allowed(c, g) is whether call c may be selected for goal g. The first
  % required_count calls run even if no goal is left, to find those that are endless. A call that
  % is_in_domain counts only earlier calls that are too, so that no dropped property hides it.
  global octport_originals octport_mutants octport_watched_sites octport_infected
  global octport_is_reached
  [octport_originals, octport_mutants] = deal(request.originals, request.mutants);
  sites = request.sites;
  mutant_count = numel(sites);
  % A mutant takes two kills, since a call may later be discarded.
  needed = [2 * ones(1, mutant_count), ones(1, numel(request.is_exceptional))];
  needed = [needed; needed];  % from any call, and from calls in the domain
  statuses = zeros(size(request.calls));
  [remaining_steps, remaining_calls, step_limit] = deal(15000, request.call_budget, 3000);
  for c = 1:numel(request.calls)
    row = 1 + request.is_in_domain(c);
    is_open = needed(row, :) > 0 & request.allowed(c, :);
    if remaining_steps < 0 || remaining_calls < 0
      break;
    elseif c > request.required_count && ~any(is_open)
      continue;
    end
    octport_watched_sites = is_open(1:mutant_count) .* sites;
    [octport_infected, octport_is_reached] = deal([], false(1, numel(request.is_exceptional)));
    [expected, step_count] = try_call(request, c, [0, 0], step_limit);
    remaining_steps -= step_count;
    remaining_calls -= 1;
    if step_count > step_limit
      if c == 1
        return;
      end
      statuses(c) = -1;
      continue;
    elseif c == 1
      step_limit = max(500, 10 * step_count);
    end
    is_exceptional = any(octport_is_reached & request.is_exceptional);
    if ~is_exceptional && (isempty(expected) || ~all(cellfun(@is_finite, expected)))
      continue;
    end
    is_met = is_open & [false(1, mutant_count), octport_is_reached];
    octport_watched_sites = [];
    for k = octport_infected
      [actual, mutant_step_count] = try_call(request, c, [sites(k), k], 2 * step_count + 20);
      remaining_steps -= mutant_step_count;
      remaining_calls -= 1;
      is_met(k) = numel(actual) ~= numel(expected) ...
                  || any(cellfun(@octport_values_differ, expected, actual));
    end
    needed(1:row, :) -= is_met;
    statuses(c) = any(is_met) * (1 + is_exceptional);
  end
end

function [results, step_count] = try_call(request, c, active_mutant, step_limit)
  % Return the outputs of call C, or {} if it fails.
  global octport_active_mutant octport_step_budget
  [octport_active_mutant, octport_step_budget] = deal(active_mutant, step_limit);
  results = cell(1, max(request.output_count, 1));
  try
    [results{:}] = feval(request.name, request.calls{c}{:});
  catch
    results = {};
  end
  step_count = step_limit - octport_step_budget;
end

function result = is_finite(value)
  result = ~isnumeric(value) || all(isfinite(value(:)));
end
