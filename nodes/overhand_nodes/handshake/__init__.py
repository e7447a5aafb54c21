"""Procedural handshakes: characters, their controllers, and the viewer."""
