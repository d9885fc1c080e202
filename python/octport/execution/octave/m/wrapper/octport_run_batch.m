function octport_run_batch(batch_directory, initial_path)
  % Run the jobs in BATCH_DIRECTORY/request.mat, and save each reply in replies/ as soon as its
  % job ends. INITIAL_PATH is the sorted list of the directories that are on the path at startup.
  mlock();  % otherwise `clear -functions` makes each batch parse this file again
  request = builtin('load', [batch_directory '/request.mat']);
  initial_directory = pwd();
  warning_states = warning();
  unwind_protect
    % Warnings still reach lastwarn, but stay out of the printed text.
    warning('on', 'quiet');
    warning('off', 'Octave:function-name-clash');
    octport_set_path(octport_unpack(request.directories), initial_path);
    clear('-functions');  % Octave 7 misses an edit made within a second of the last load
    for k = 1:numel(request.jobs)
      reply = octport_pack(octport_run_job(request.jobs{k}));
      % The rename is atomic, so a killed process leaves no partial reply.
      save('-v6', [batch_directory '/partial.mat'], 'reply');
      rename([batch_directory '/partial.mat'], sprintf('%s/replies/%d.mat', batch_directory, k));
      if ~strcmp(pwd(), initial_directory)
        cd(initial_directory);
      end
    end
  unwind_protect_cleanup
    fclose('all');
    warning('on', 'all');
    warning(warning_states);
  end_unwind_protect
end

function octport_set_path(directories, initial_path)
  % Put DIRECTORIES before INITIAL_PATH, and remove all others. Each addpath or rmpath rereads the
  % whole path and drops deleted directories, so a batch like the previous one needs no rmpath.
  % The previous batch's directories are still on the path here, and may shadow built-in functions.
  added_paths = builtin('regexp', builtin('path'), pathsep(), 'split');
  added_paths(builtin('lookup', initial_path, added_paths, 'b')) = [];
  is_stale = @(entry) ~any(strcmp(entry, directories)) && ~isempty(builtin('stat', entry));
  stale_paths = added_paths(cellfun(is_stale, added_paths));
  if ~isempty(stale_paths)
    rmpath(stale_paths{:});
  end
  addpath(directories{:});
end

function reply = octport_run_job(job)
  clear('-global');
  rand('state', 1);
  randn('state', 1);
  initial_rng_state = octport_get_rng_state();
  lastwarn('');
  printed = evalc('reply = octport_evaluate_job(job);');
  reply.printed = printed(1:min(end, 1e6));
  [reply.warning, reply.warning_id] = lastwarn();
  reply.random = find(octport_get_rng_state() ~= initial_rng_state, 1);
  global octport_log
  reply.log = octport_log;
  reply.calls = octport_record_call();
  % Most fields are empty, and packing them would take longer than the call.
  names = fieldnames(reply);
  reply = rmfield(reply, names(cellfun('isempty', struct2cell(reply))));
end

function state = octport_get_rng_state()
  % A seed is a bit pattern that may read as NaN.
  seeds = typecast([rand('seed'); randn('seed')], 'uint32');
  state = [rand('state'); randn('state'); rande('state'); randg('state'); randp('state')];
  state = [state; double(seeds(:))];
end

function reply = octport_evaluate_job(job)
  reply = struct();
  try
    job = octport_unpack(job);  % not earlier, since a handle needs the user's directory on the path
    if isstruct(job)
      [reply.variables, failure] = octport_run_script(job.script);
      format();
      if job.defines_functions
        clear('-functions');
      end
      if ~isempty(failure) && ~strcmp(failure.identifier, 'octport:exit')
        rethrow(failure);
      end
    else
      outputs = {};
      [outputs{1:job{1}}] = feval(job{2:end});  % job is {nargout, name, arguments...}
      reply.outputs = outputs;
    end
  catch failure
    reply.message = ['error: ' failure.message];
    reply.stack = [{failure.stack.file}; {failure.stack.line}];
  end
end
