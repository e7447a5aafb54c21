"""What every window shares: the node, its drawing surface, text, screenshots and video."""
