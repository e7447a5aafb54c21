# A simulated person's hand, seen by a simulated camera, moves a pawn in the physics scene. It needs no hardware.
include: hand-physics
nodes:
  depth: {use: simulated_guest, params: {does: chess}}
