"""Drawing the characters."""
