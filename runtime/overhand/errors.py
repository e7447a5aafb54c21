"""The ways in which a command ends early, each with its exit status and none with a traceback."""


class Exit(Exception):
    """Ends the command with a plain message."""

    status = 1


class Finished(Exit):
    """Raised by a node to end the run normally, as when its window is closed."""

    status = 0


class Fatal(Exit):
    """A failure that a restart cannot cure, such as a missing camera."""

    status = 1


class UserError(Exit):
    """What the user typed, or a file that they named, is wrong."""

    status = 2


def missing_extra(feature: str, extra: str) -> Fatal:
    """The error for a feature whose optional dependency is not installed."""
    return Fatal(
        f"{feature} needs overhand's '{extra}' extra. In overhand's folder, run `uv sync --extra {extra}` "
        f'or `pip install ".[{extra}]"`.'
    )
