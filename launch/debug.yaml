# The table, and beside it a window that shows what vision saw and what the gestures made of it.
include: table
nodes:
  debug: {use: debug_view}
