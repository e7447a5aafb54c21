"""The table as a multi-touch surface: TUIO output, and a canvas to paint on."""
