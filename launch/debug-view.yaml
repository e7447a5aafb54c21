# The debug view alone. With --play it shows a recording's own table, hands and gestures, recomputing nothing.
nodes:
  depth: {use: camera}
  debug: {use: debug_view}
