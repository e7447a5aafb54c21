# Blackjack, with seat 4 played by a P5 glove and the others by hand.
include: table
nodes:
  gesture: {remap: {seats: camera_seats}}
  p5: {use: p5}
  filter: {use: glove_filter}
  glove_gesture: {use: glove_gesture}
  glove_seat: {use: glove_seat, params: {seat: 4}}
