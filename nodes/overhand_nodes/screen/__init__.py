"""The glove's window. It draws `scene` and `poses`, and holds no rules."""
