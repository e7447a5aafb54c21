# The table as a multi-touch surface: a paint canvas, and TUIO for other programs.
include: calibrate
nodes:
  setup: {params: {opens: first}}
  tuio: {use: tuio}
