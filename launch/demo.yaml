# The table, with a simulated camera and simulated players. It needs no hardware.
include: table
nodes:
  depth: {use: simulator}
