# A simulated user calibrates a simulated projector. It needs no hardware, and stores nothing.
include: calibrate
nodes:
  depth: {use: simulated_user}
