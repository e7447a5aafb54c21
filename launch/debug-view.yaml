# The debug view alone. With --play it shows a recording's own table, hands and gestures, recomputing nothing.
nodes:
  debug: {use: debug_view}
