"""Camera, table, projector and glove geometry: fitting it and storing it."""
