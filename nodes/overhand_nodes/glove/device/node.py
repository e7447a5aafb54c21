"""The node that reads real P5 gloves."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from overhand import Node, Output, Role
from overhand_calibration.glove import GloveCalibration, User, load_glove_calibration
from overhand_messages.glove import Glove, GloveVolume
from overhand_messages.units import Vec3
from overhand_nodes.glove.quaternions import from_angles, product, rotate

if TYPE_CHECKING:
    pass


class P5(Node):
    """Every attached P5 glove, over USB or through Kenner's Dual Mode DLL."""

    role = Role.DEVICE

    user: User = "default"  # whose calibration to use
    calibrated: bool = True  # whether to use it
    dll: Path | None = None  # P5DLL.dll, to use it rather than plain USB
    python32: Path | None = None  # a 32-bit Python for the DLL; by default the `py` launcher finds one
    unwarp: bool = False  # over USB, apply Kenner's empirical correction to the LEDs' places
    tower_mm: Vec3 = (0.0, 0.0, 0.0)  # where the tower stands
    tower_deg: Vec3 = (0.0, 0.0, 0.0)  # and its pitch, yaw and roll

    glove_raw: Output[Glove]
    glove_volume: Output[GloveVolume]

    def setup(self) -> None:
        from overhand_nodes.glove.device.dll import DllGloves
        from overhand_nodes.glove.device.usb import UsbGloves

        found = load_glove_calibration(self.context.home, self.user) if self.calibrated else GloveCalibration()
        self._calibration = found or GloveCalibration()
        self._tower = from_angles(*self.tower_deg)
        self._gloves: DllGloves | UsbGloves
        self._gloves = DllGloves(self.dll, self.python32) if self.dll else UsbGloves(self.log, unwarp=self.unwarp)
        self.read_device(self._gloves.readings(), self._publish)
        if not found:
            self.log.info(
                f"the glove is not calibrated for '{self.user}'. To fit it to your hand, run "
                f"`overhand launch calibrate-glove --set calibration.user={self.user}`."
            )

    def teardown(self) -> None:
        if hasattr(self, "_gloves"):
            self._gloves.close()

    def _publish(self, glove: Glove) -> None:
        if self.glove_volume.latest != self._calibration.volume:
            self.glove_volume.send(self._calibration.volume)
        if any(glove.position_mm):
            x, y, z = (a + b for a, b in zip(rotate(self._tower, glove.position_mm), self.tower_mm, strict=True))
            glove = replace(glove, position_mm=(x, y, z), orientation=product(self._tower, glove.orientation))
        self.glove_raw.send(replace(glove, bends=self._calibration.stretch(glove.bends, glove.side)))
