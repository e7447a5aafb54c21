"""The glove's applications: state machines that say what to draw. Each module in `scenes` is one."""
