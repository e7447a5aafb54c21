"""Graphs: reading launch files, and checking that their nodes fit together."""
