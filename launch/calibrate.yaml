# Table set-up and projector calibration. Afterwards the window is a canvas, on which a finger checks the result.
nodes:
  depth: {use: camera}
  scanner: {use: scanner}
  vision: {use: vision}
  setup: {use: setup, params: {opens: always}}
  projector: {use: canvas}
