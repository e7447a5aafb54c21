"""One graph on several machines: a launcher on each, joined by encrypted links."""
