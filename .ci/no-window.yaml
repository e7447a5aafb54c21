# The demo for a machine that cannot draw.
include: demo
nodes:
  projector: null
