# A bare hand under the depth camera moves the physics scene's hand. Closing it pinches.
include: glove
nodes:
  depth: {use: camera}
  scanner: {use: scanner}
  vision: {use: vision}
  p5: {use: camera_hand}
  glove_gesture: null
  apps: {params: {start: physics}}
