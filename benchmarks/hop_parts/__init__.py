"""The two ends of a hop, for overhand and for each peer. Each receiver prints `hop_us` and a list of its times."""
