"""How `overhand diff` tells, and `overhand view` draws, the built-in message types."""
