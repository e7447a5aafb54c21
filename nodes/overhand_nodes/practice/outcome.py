"""Judging a prompt's actions."""

from collections.abc import Sequence
from typing import Literal

from overhand_messages.gestures import ACTION_OF, ActionName, PromptName

Result = Literal["right", "missed", "wrong"]


def wanted_by(prompt: PromptName) -> list[ActionName]:
    return [] if prompt == "nothing" else [ACTION_OF[prompt]]


def result_of(prompt: PromptName, actions: Sequence[ActionName]) -> Result:
    """Right is the one action asked for and no other."""
    return "right" if list(actions) == wanted_by(prompt) else "wrong" if actions else "missed"


def count_wrong(prompt: PromptName, actions: Sequence[ActionName]) -> int:
    """The actions beyond the one asked for."""
    return len(actions) - sum(action in actions for action in wanted_by(prompt))
