"""Training the finger network, on simulated hands alone."""
