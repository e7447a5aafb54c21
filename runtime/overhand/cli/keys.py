"""`overhand keys`."""

from pathlib import Path

from overhand.cli import options as shared
from overhand.errors import UserError


def keys(graph: shared.GraphName, force: shared.Force = False) -> None:
    """Make the keys for a launch file that places nodes on other machines."""
    from overhand.graph.launch_file import find_graph, read_launch_file
    from overhand.graph.resolve import read_hosts
    from overhand.recording.writer import check_target
    from overhand.remote.keys import MAIN, key_path, make_keys

    path, hosts = find_graph(graph, Path()), read_hosts(read_launch_file(graph))
    if not hosts:
        raise UserError(f"{graph} names no other machine; add one, as in `hosts: {{kinect: 192.168.1.20:7447}}`")
    for host in (MAIN, *hosts):
        check_target(key_path(path, host), force)
    make_keys(path, hosts)
    print(f"Keep {key_path(path, MAIN)} here, and run: overhand launch {graph}")
    for host in hosts:
        print(f"Move {key_path(path, host)} to '{host}', beside a copy of {graph},", end=" ")
        print(f"and run there: overhand launch {graph} --host {host}")
