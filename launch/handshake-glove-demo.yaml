# The dealer shakes a simulated glove. It needs no hardware.
include: handshake-glove
nodes:
  p5:
    use: simulated_glove
    params:
      script:
        - {seconds: 0.8, cursor: [0, -0.3, -0.5]}
        - {seconds: 0.7}
        - {seconds: 0.8, cursor: [0, 0, 0.55]}
        - {seconds: 1.8}
        - {seconds: 0.35, cursor: [0, 0.8, 0.55]}
        - {seconds: 0.35, cursor: [0, 0, 0.55]}
        - {seconds: 0.3, cursor: [0, 0.5, 0.55]}
        - {seconds: 0.3, cursor: [0, 0, 0.55]}
        - {seconds: 0.4}
        - {seconds: 0.8, cursor: [0, -0.3, -0.5]}
        - {seconds: 1.0}
