"""Finds the table, lays out the seats, and keeps the calibration."""
