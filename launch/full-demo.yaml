# The table and the glove together, with both devices simulated.
include: [demo, glove-demo]
nodes:
  glove_speaker: null  # one speaker plays for both
