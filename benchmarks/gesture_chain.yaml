# From depth frames to actions, for the gesture benchmarks. The bench stands in for the camera.
nodes:
  scanner: {use: scanner}
  vision: {use: vision}
  gesture: {use: gesture}
