"""`overhand doctor`. A check is a generator of findings, registered under the entry-point group `overhand.checks`."""

import platform
from collections.abc import Iterator
from importlib import metadata
from typing import Literal, NamedTuple

import typer

from overhand import home, plugins
from overhand.cli import options as shared
from overhand.cli.recordings import print_json

#: `absent` is something that only some graphs need; `failed` is something that is there and does not work.
State = Literal["ok", "absent", "failed"]


class Finding(NamedTuple):
    subject: str
    state: State
    detail: str  # whole sentences, with the cure if one is needed


def doctor(json: shared.Json = False) -> None:
    """Check the machine, the devices and the calibration. The exit status is 1 if something is broken."""
    findings = []
    for finding in _findings():
        findings.append(finding)
        if not json:
            print(f"{finding.state:7}{finding.subject:13} {finding.detail}", flush=True)
    if json:
        print_json([finding._asdict() for finding in findings])
    if any(finding.state == "failed" for finding in findings):
        raise typer.Exit(1)


def _findings() -> Iterator[Finding]:
    versions = f"{metadata.version('overhand')}, Python {platform.python_version()}, {platform.system()}"
    yield Finding("overhand", "ok", f"{versions}. Your files are in {home.user_home()}")
    for name, check in sorted(plugins.registered("checks").items()):
        try:
            yield from check.load()()
        except Exception as error:  # one broken SDK must not hide the other findings
            yield Finding(name, "failed", str(error) or type(error).__name__)
