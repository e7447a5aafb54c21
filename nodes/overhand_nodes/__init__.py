"""The built-in nodes, a subpackage per job."""
