# A simulated glove tours the menu and every application, again and again. Any key takes over.
include: glove
nodes:
  p5: {use: simulated_glove, params: {script: tour}}
