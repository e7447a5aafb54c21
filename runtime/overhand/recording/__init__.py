"""Recordings: one MCAP file with every message, and all that is needed to run them again."""
