# The dealer shakes your bare hand, tracked by the depth camera. Hold it out over the table, toward the dealer.
include: handshake-glove
nodes:
  depth: {use: camera}
  scanner: {use: scanner}
  vision: {use: vision}
  p5: {use: camera_hand}
