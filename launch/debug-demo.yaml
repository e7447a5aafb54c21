# The demo, and beside it the debug view. It needs no hardware.
include: demo
nodes:
  debug: {use: debug_view}
