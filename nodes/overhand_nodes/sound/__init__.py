"""Sound: the speaker node, and what it plays."""
