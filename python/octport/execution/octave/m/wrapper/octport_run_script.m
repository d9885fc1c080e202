function [octport_variables, octport_failure] = octport_run_script(octport_file)
  % Run the script OCTPORT_FILE in this workspace, so that its `clear` cannot affect the caller.
  try
    source(octport_file);
    octport_failure = [];
  catch octport_failure
  end
  octport_variables = struct();
  for octport_name = builtin('who')'  % the script may have a variable named `who`
    if ~isempty(octport_name) && ~strncmp(octport_name{1}, 'octport_', 8)
      octport_variables.(octport_name{1}) = eval(octport_name{1});
    end
  end
end
