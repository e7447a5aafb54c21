# Two characters greet each other, again and again. Each has a controller: jacobian, ccd, dls or fuzzy.
nodes:
  characters:
    use: handshake
    params:
      first_controller: jacobian
      first_dominance: 0.7
      second_controller: fuzzy
      second_scale: 0.95
      second_shyness: 0.2
  viewer: {use: handshake_viewer}
