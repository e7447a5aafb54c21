# The table and the glove together, on real devices.
include: [table, glove]
nodes:
  glove_speaker: null  # one speaker plays for both
