"""The glove's eight gestures."""
