# Blackjack on a real depth camera and projector.
nodes:
  depth: {use: camera}
  scanner: {use: scanner}
  vision: {use: vision}
  gesture: {use: gesture}
  game: {use: blackjack}
  projector: {use: projector}
  speaker: {use: speaker}
  setup: {use: setup}
