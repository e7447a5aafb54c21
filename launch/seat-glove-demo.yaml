# Three simulated players, and a simulated glove at seat 4. It needs no hardware.
include: seat-glove
nodes:
  depth: {use: simulator, params: {players: 3}}
  setup: null
  p5: {use: simulated_glove, params: {script: blackjack}}
