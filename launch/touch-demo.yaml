# A simulated user paints, and the touches go out as TUIO. It needs no hardware.
include: touch
nodes:
  depth: {use: simulated_user}
