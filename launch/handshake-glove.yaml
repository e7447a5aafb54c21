# The dealer shakes your own hand, tracked by a P5 glove. Hold it out toward the tower.
nodes:
  p5: {use: p5}
  filter: {use: glove_filter}
  characters: {use: handshake, params: {first_is_user: true, second_controller: dls}}
  viewer: {use: handshake_viewer}
