"""Running a graph in real time, a process per node. docs/architecture.md has the picture."""
