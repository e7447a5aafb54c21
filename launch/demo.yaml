# The table, with a simulated camera and simulated players. It needs no hardware.
include: table
nodes:
  depth: {use: simulator}
  setup: null  # the simulated rig needs no calibration
