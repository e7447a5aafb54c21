"""The `overhand` command. Each verb is an entry point in the group `overhand.commands`, loaded only when needed."""

import os
import signal
import sys
from importlib import metadata
from typing import Annotated

import typer

from overhand import plugins, system, terminal
from overhand.errors import Exit

#: A graph has more processes than cores, and idle thread pools spin. Nodes inherit these.
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print("overhand", metadata.version("overhand"))
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")]


def build_app(verb: str | None = None) -> typer.Typer:
    app = typer.Typer(
        name="overhand",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )

    @app.callback()
    def overhand(version: Version = False) -> None:
        """Hand-driven tables and glove worlds. With no hardware, try: overhand launch demo"""

    commands = plugins.registered("commands")
    for name in [verb] if verb in commands else sorted(commands):
        command = commands[name].load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    for pool in ONE_THREAD:
        os.environ.setdefault(pool, "1")
    for number in set(system.stop_signals()) - {signal.SIGINT}:  # so that they too clear up drafts
        signal.signal(number, signal.default_int_handler)
    terminal.log_labelled()
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)()
    except Exit as end:
        if str(end):
            print(f"error: {end}" if end.status else end, file=sys.stderr)
        sys.exit(end.status)
    except BrokenPipeError:  # as in `overhand dump ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
