function index = octport_probe_index(id, index, extent)
  % Return INDEX, and log whether it exceeds EXTENT, the size of the array being assigned to.
  global octport_log
  octport_log.index_bounds(id, 1 + any(index(:) > extent)) = true;
end
