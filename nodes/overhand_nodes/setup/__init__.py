"""The set-up screen, and the projector's calibration."""
