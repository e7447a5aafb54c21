# Fit the glove to one user's hand, by prompts in the terminal. Name them with --set calibration.user=NAME.
nodes:
  p5: {use: p5, params: {calibrated: false}}
  filter: {use: glove_filter, params: {filters: [kalman]}}
  calibration: {use: glove_calibrator}
