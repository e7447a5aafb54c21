"""Drawing, screens, sound and calibration."""

from collections.abc import Iterator

from overhand import Fatal, home, system
from overhand.doctor import Finding, State
from overhand_calibration.stored import check_calibration
from overhand_nodes.rendering import placement
from overhand_nodes.rendering.opengl import open_surface


def check_drawing() -> Iterator[Finding]:
    has_display = system.has_display()
    try:
        surface = open_surface("overhand doctor", (64, 64), placement.Placement(), not has_display, has_depth=False)
    except Fatal as error:
        yield Finding("OpenGL", "failed", str(error))
        return
    info, screens = surface.window.context.get_info(), surface.window.display.get_screens()
    yield Finding("OpenGL", "ok", f"{info.get_version_string()}, on {info.get_renderer()}.")
    surface.close()
    if not has_display:
        yield Finding(
            "screens", "absent", "There is no display, so windows are drawn off screen. Set DISPLAY to see them."
        )
        return
    sizes = ", ".join(f"{number}: {screen.width}x{screen.height}" for number, screen in enumerate(screens, 1))
    chosen = placement.recall(home.user_home(), "projector").screen
    if chosen > len(screens):
        cure = "Switch the projector on and extend the desktop to it, or choose another screen with F10."
        yield Finding("screens", "failed", f"The table was last on screen {chosen}, and there are only {sizes}. {cure}")
    else:
        yield Finding("screens", "ok", f"{sizes}. The table opens on screen {chosen}; F10 moves it.")


def check_sound() -> Iterator[Finding]:
    from overhand_nodes.sound.device import Device

    if Device().is_present:
        yield Finding("sound", "ok", "There is a sound device.")
    else:
        yield Finding("sound", "absent", "Games will be silent. On Linux, sound needs PulseAudio, PipeWire or OpenAL.")


def check_stored_calibration() -> Iterator[Finding]:
    health = check_calibration(home.user_home())
    states: dict[str, State] = {"good": "ok", "missing": "absent"}
    yield Finding("calibration", states.get(health.state, "failed"), health.detail)
