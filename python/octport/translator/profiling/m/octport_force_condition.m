function test = octport_force_condition(name, test, true_value, false_value)
  % Return TEST, unless the plan has a remaining count for the condition NAME: a positive count
  % forces TRUE_VALUE, and a negative one forces FALSE_VALUE.
  global octport_branch_plan octport_remaining_tests
  octport_remaining_tests -= 1;
  if octport_remaining_tests < 0  % a timeout would cost a second and an Octave restart
    error('octport: the forced run may never end');
  end
  if isfield(octport_branch_plan, name) && octport_branch_plan.(name) ~= 0
    direction = sign(octport_branch_plan.(name));
    octport_branch_plan.(name) -= direction;
    if direction > 0
      test = true_value;
    else
      test = false_value;
    end
  end
end
