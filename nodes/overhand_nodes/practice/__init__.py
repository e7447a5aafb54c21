"""Prompted gestures: practice for players, and labelled recordings for studies."""
