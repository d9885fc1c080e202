function octport_mark_reached(id)
  % Log that the basic block ID was reached.
  global octport_log
  octport_log.reached(id) = true;
end
