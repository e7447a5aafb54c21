# Prompts gestures on the table and logs each trial. Record it, and `overhand score` measures any node against it.
nodes:
  depth: {use: camera}
  scanner: {use: scanner}
  vision: {use: vision}
  gesture: {use: gesture}
  practice: {use: practice}
  log: {use: trial_log}
  projector: {use: projector}
