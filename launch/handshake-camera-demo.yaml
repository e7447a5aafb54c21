# The dealer shakes the hand of a simulated person, seen by a simulated camera. It needs no hardware.
include: handshake-camera
nodes:
  depth: {use: simulated_guest}
