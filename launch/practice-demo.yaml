# A practice session with a simulated camera and participant. It needs no hardware.
include: practice
nodes:
  depth: {use: simulator, params: {players: 1}}
  practice: {params: {participant: simulated}}
