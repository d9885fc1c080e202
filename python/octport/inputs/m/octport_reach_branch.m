function octport_reach_branch(branch)
  % Record that BRANCH is reached, and count a step.
  global octport_is_reached octport_step_budget
  if --octport_step_budget < 0
    error('octport:step-budget', 'out of steps');
  end
  octport_is_reached(branch) = true;
end
