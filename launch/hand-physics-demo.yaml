# A simulated person's hand, seen by a simulated camera, moves the physics scene's hand. It needs no hardware.
include: hand-physics
nodes:
  depth: {use: simulator, params: {players: 1}}
