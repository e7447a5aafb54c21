"""The `camera` node."""

from typing import Annotated

from msgspec import Meta

from overhand import Fatal, Node, Output, Role
from overhand_messages import Depth
from overhand_nodes.cameras.driver import NotFound, Wish
from overhand_nodes.cameras.stream import DriverName, Patience, connect, drivers_for, frames


class DepthCamera(Node):
    """Reads whichever depth camera is attached: a Kinect v2 or an Intel RealSense."""

    role = Role.DEVICE

    driver: DriverName = "auto"  # which one to use; `auto` tries each
    serial: str = ""  # which RealSense, if there are several
    width: Annotated[int, Meta(ge=0)] = 0  # of a RealSense's image; 0 is its default
    height: Annotated[int, Meta(ge=0)] = 0  # likewise
    depth: Output[Depth]

    def setup(self) -> None:
        wish = Wish(self.serial, self.width, self.height)
        try:
            driver, connection = connect(drivers_for(self.driver), wish)
        except NotFound as reasons:
            looked_for = "".join(f"\n  {line}" for line in str(reasons).splitlines())
            raise Fatal(
                f"no camera found. Looked for:{looked_for}\n`overhand launch demo` needs no hardware."
            ) from None
        self.log.info("found a %s, by %s", connection.name, driver)
        self.read_device(frames(connection, lambda: connect([driver], wish)[1], self.log, Patience()), self.depth.send)
