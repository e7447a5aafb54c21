"""Each machine's CURVE keys, and whom it lets in."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
import zmq

from overhand import home
from overhand.errors import UserError

#: The machine on which `overhand launch` runs with no `--host`.
MAIN = "main"
VERSION = 1
Key = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}$")]


class Keys(msgspec.Struct):
    public: Key
    secret: Key
    peers: dict[str, Key]  # the allow-list: the other end of each of this machine's links


def key_path(launch_file: Path, host: str) -> Path:
    return launch_file.with_name(f"{launch_file.stem}.{host}.key")


def make_keys(launch_file: Path, hosts: Iterable[str]) -> None:
    """Write a file for each machine beside the launch file, readable only by this user."""
    pairs = {host: [key.decode() for key in zmq.curve_keypair()] for host in (MAIN, *hosts)}
    before = os.umask(0o077)
    try:
        for host, (public, secret) in pairs.items():
            peers = {name: pair[0] for name, pair in pairs.items() if (name == MAIN) != (host == MAIN)}
            home.save(key_path(launch_file, host), Keys(public, secret, peers), VERSION)
    finally:
        os.umask(before)


def read_keys(launch_file: Path, host: str, peers: Iterable[str]) -> Keys:
    path = key_path(launch_file, host)
    keys = home.load(path, Keys, VERSION)
    if not keys or not keys.peers.keys() >= set(peers):
        raise UserError(
            f"{path} is missing or out of date. Run `overhand keys {launch_file}` on the main machine, "
            "and copy each host's key file to it"
        )
    return keys
