"""The ways in which a command ends early, each with its exit status and none with a traceback."""

import re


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


def install_advice(extra: str) -> str:
    from importlib import metadata

    wanted = [each for each in metadata.requires("overhand") or () if re.search(f"extra == .{extra}.", each)]
    packages = " ".join(f'"{each.partition(";")[0].strip()}"' for each in wanted)
    return f"Run `uv sync --inexact --extra {extra}` in a clone, or else `pip install {packages}`"


def missing_extra(feature: str, extra: str) -> Fatal:
    """The error for a feature whose optional dependency is not installed."""
    return Fatal(f"{feature} needs overhand's '{extra}' extra. {install_advice(extra)}.")
