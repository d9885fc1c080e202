function octport_main(scratch_directory)
  % Run the batch SCRATCH_DIRECTORY/batch-N for each number N on standard input, until it closes.
  % Each status line is read by process.py.
  mlock();  % survives a script's `clear all`
  crash_dumps_octave_core(false);
  initial_path = sort(regexp(path(), pathsep(), 'split'));
  report_status('ready');
  while true
    % fgetl would block, because it looks for the end of the file past the line break.
    batch_number = fscanf(stdin, '%d', 1);
    if isempty(batch_number)
      break;
    end
    try
      octport_run_batch(sprintf('%s/batch-%d', scratch_directory, batch_number), initial_path);
      report_status('done');
    catch failure
      report_status(['failed ' strrep(failure.message, "\n", ' ')]);
    end
  end
end

function report_status(status)
  fprintf(stdout, '\noctport-status: %s\n', status);
  fflush(stdout);
end
