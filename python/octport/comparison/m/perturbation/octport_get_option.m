function value = octport_get_option(args, name, value)
  % Return the option NAME from a struct or a name-value pair in ARGS, or else VALUE.
  for k = 1:numel(args)
    given = [];
    if isstruct(args{k}) && isscalar(args{k})
      values = struct2cell(args{k});
      given = [values{strcmpi(fieldnames(args{k}), name)}];
    elseif ischar(args{k}) && strcmpi(args{k}, name) && k < numel(args)
      given = args{k + 1};
    end
    if ~isempty(given)
      value = given;
    end
  end
end
