# The glove's menu, physics scene and applications, on a real P5 glove.
nodes:
  p5: {use: p5}
  filter: {use: glove_filter}
  glove_gesture: {use: glove_gesture}
  apps: {use: apps}
  physics: {use: physics}
  screen: {use: screen}
  glove_speaker: {use: speaker}
