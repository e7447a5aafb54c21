"""A simulated depth camera over a table, and simulated people who use their hands under it."""
