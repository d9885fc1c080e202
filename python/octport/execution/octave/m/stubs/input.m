function response = input(prompt, as_text)
  % The run is unattended. A script receives an empty line. A function fails, because its result
  % would depend on the input.
  stack = dbstack();
  if ~any(strcmp({stack.name}, 'octport_run_script'))
    error('input() needs keyboard input, which is not available here: pass the value as an argument');
  end
  warning('octport:input', 'input() was answered with an empty line');
  response = [];
  if nargin > 1
    response = '';
  end
end
