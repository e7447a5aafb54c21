"""What people do with a hand at the table. Each function plans its strokes on a `Performer`, a little differently
each time, and a gesture also notes what was meant in `Performer.intents`.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from overhand_messages.gestures import ActionName, GestureName
from overhand_messages.units import Vec2
from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.motion import striking
from overhand_nodes.simulator.performer import LAP_HEIGHT_MM, Intent, Performer
from overhand_nodes.simulator.poses import Pose

#: Real taps touch for a median of 77 ms, and 38% of them for less than two frames: a log-normal with this spread.
TAP_MEDIAN_S, TAP_SPREAD = 0.077, 0.47
HARMLESS_MM = 75.0  # nobody would take a shift this short for a gesture
PRESSED_MM = -0.5  # the pad of a finger gives a little


def go(person: Performer, to: Arm, overlap: float = 0.0) -> None:
    """Move to a posture at a natural pace, from wherever the hand is."""
    if person.away:
        person.move(person.posed(person.lap_mm, poses.RELAXED, 50), _about(person, 0.35), overlap=0.15)
    start = person.goal
    distance_mm = math.dist(start.palm_mm[:2], to.palm_mm[:2])
    if start.clearance_mm < 10 and to.clearance_mm < 10 and distance_mm > 30:
        person.move(start.with_clearance(25), _about(person, 0.25), overlap=0.6)
    seconds = 0.3 + 0.022 * math.sqrt(math.dist(start.palm_mm, to.palm_mm))
    person.move(to, _about(person, seconds), overlap=overlap)


def approach(person: Performer, to: Arm) -> None:
    """Get ready for a gesture. Where going straight there would itself be a sweep or a draw, reach in afresh."""
    right_mm, ahead_mm = np.subtract(person.from_seat(to.palm_mm[:2]), person.from_seat(person.goal.palm_mm[:2]))
    if abs(right_mm) > HARMLESS_MM or -ahead_mm > HARMLESS_MM:
        withdraw(person)
    go(person, to)


def reach_in(person: Performer) -> None:
    """Bring a relaxed hand over the seat."""
    go(person, _casual(person, _near(person, 0, -10), poses.RELAXED, person.rng.uniform(35, 90)))


def withdraw(person: Performer) -> None:
    """Take the hand back to the lap."""
    if person.away:
        return
    raised = person.posed(person.lap_mm, poses.RELAXED, person.rng.uniform(40, 90))
    if person.goal.clearance_mm < 20:
        person.move(person.goal.with_clearance(30), _about(person, 0.25), overlap=0.6)
    go(person, raised, overlap=0.1)
    person.move(replace(raised, palm_mm=(*person.lap_mm, LAP_HEIGHT_MM)), _about(person, 0.45))


def rest(person: Performer) -> None:
    """Lay the hand on the table, near where it is, and leave it there."""
    if person.away:
        reach_in(person)
    x, y, _ = person.goal.palm_mm
    slack = _casual(person, (x + _error(person, 12), y + _error(person, 12)), poses.RELAXED, PRESSED_MM, pitch_deg=14)
    person.move(slack, _about(person, 0.7))
    person.wait(_about(person, 0.8))


def bet(person: Performer, height_mm: float | None = None) -> None:
    """Hold an open hand at a height, close it, and keep it still."""
    height_mm = person.rng.uniform(90, 330) if height_mm is None else height_mm
    shown = _casual(person, _near(person, 0, 0), _open_pose(person), 0)
    x, y, _ = shown.palm_mm
    # People get near the amount that they want, read it, and correct.
    approach(person, replace(shown, palm_mm=(x, y, max(height_mm + _error(person, 25), 60))))
    person.wait(_about(person, 0.2))
    person.move(replace(shown, palm_mm=(x, y, height_mm)), _about(person, 0.35))
    person.wait(_about(person, 0.35))
    with _meaning(person, "bet", "bet"):
        fist = replace(shown, palm_mm=(x, y, height_mm + _error(person, 6)), pose=_sloppy(person, poses.FIST))
        person.move(fist, _about(person, 0.25))
        person.wait(person.rng.uniform(1.0, 1.4))


def touch(
    person: Performer, point_mm: Vec2, seconds: float = 0.5, clearance_mm: float = PRESSED_MM, digit: int = 1
) -> None:
    """Put the index fingertip on a point (or hover over it), keep it there, and lift it."""
    pose, pitch_deg = poses.TAPS[0]
    down = person.posed(point_mm, pose, 0, _error(person, 8), pitch_deg).with_tip_at(point_mm, clearance_mm, digit)
    go(person, down.with_clearance(clearance_mm + 45), overlap=0.1)
    person.move(down, _about(person, 0.3))
    person.wait(seconds)
    person.move(down.with_clearance(clearance_mm + 45), _about(person, 0.25))


def tap(person: Performer, times: int | None = None) -> None:
    """Tap the table once or twice, with one finger, two or all, from the wrist or from the elbow."""
    rng = person.rng
    pose, pitch_deg = poses.TAPS[rng.choice(len(poses.TAPS), p=(0.4, 0.3, 0.1, 0.2))]
    at_mm, pose = _near(person, 0, -35), pose.sloppy(rng, person.sloppiness / 2)
    down = person.posed(at_mm, pose, PRESSED_MM, _error(person, 10), pitch_deg - rng.uniform(0, 6), _error(person, 4))
    lift_mm = rng.uniform(28, 55)
    up = replace(down, pitch_deg=down.pitch_deg + rng.uniform(0, 0.35) * lift_mm).with_clearance(lift_mm)
    approach(person, up)
    person.wait(_about(person, 0.1))
    with _meaning(person, "hit", "tap"):
        for _ in range(times or (2 if rng.random() < 0.35 else 1)):
            person.move(down, _about(person, 0.11), easing=striking)
            rise_s = _about(person, 0.14)
            contact_s = TAP_MEDIAN_S * math.exp(TAP_SPREAD * min(max(rng.normal(), -2.2), 2.2))
            person.wait(max(contact_s - 0.18 * rise_s, 0.0))  # the finger is still down early in its rise
            person.move(up, rise_s)
        person.wait(_about(person, 0.25))
    _relax(person)


def draw(person: Performer, on_table: bool | None = None) -> None:
    """Draw the hand about 140 mm toward oneself, along the table or in the air."""
    rng = person.rng
    on_table = rng.random() < 0.5 if on_table is None else on_table
    pose = (
        _open_pose(person) if person.careful or rng.random() < 0.5 else (poses.RELAXED, poses.TAP_ALL)[rng.integers(2)]
    )
    length_mm, right_mm = rng.uniform(125, 165), _error(person, 20)
    start = _casual(
        person, person.place(right_mm, length_mm / 2), pose, PRESSED_MM if on_table else rng.uniform(40, 120)
    )
    x, y = person.place(right_mm + length_mm * math.tan(math.radians(_error(person, 9))), -length_mm / 2)
    approach(person, start)
    person.wait(_about(person, 0.3))
    with _meaning(person, "hit", "draw"):
        person.move(replace(start, palm_mm=(x, y, start.palm_mm[2])), _about(person, 0.48))
        person.wait(_about(person, 0.55))


def sweep(person: Performer, to_right: bool | None = None) -> None:
    """Move an open hand sideways, and sometimes back again. It swings about the elbow, so it turns as it goes."""
    rng = person.rng
    side = 1 if (rng.random() < 0.5 if to_right is None else to_right) else -1
    length_mm, ahead_mm = rng.uniform(160, 230), _error(person, 20)
    from_mm, turn_deg = -side * rng.uniform(0.2, 0.35) * length_mm, side * rng.uniform(4, 12)
    start = _casual(person, person.place(from_mm, ahead_mm), _open_pose(person), rng.uniform(35, 130), turn_deg)
    x, y = person.place(from_mm + side * length_mm, ahead_mm + length_mm * math.tan(math.radians(_error(person, 9))))
    end = replace(
        start, palm_mm=(x, y, start.palm_mm[2] + _error(person, 10)), heading_deg=start.heading_deg - 2 * turn_deg
    )
    approach(person, start)
    person.wait(_about(person, 0.3))
    with _meaning(person, "stand", "sweep"):
        person.move(end, _about(person, 0.5))
        if rng.random() < 0.25:
            person.move(start, _about(person, 0.55))
        person.wait(_about(person, 0.4))
    _relax(person)


def point(person: Performer) -> None:
    """Point one finger at the dealer, and hold."""
    _sign(person, poses.POINT, "double", "point")


def vee(person: Performer) -> None:
    """Point two spread fingers at the dealer, and hold."""
    _sign(person, poses.V, "split", "vee")


def fidget(person: Performer) -> None:
    """Shift, turn or flex the hand where it is, meaning nothing."""
    if person.away:
        reach_in(person)
    rng, (x, y, _) = person.rng, person.goal.palm_mm
    home_x, home_y = person.seat_mm
    at_mm = x + 0.15 * (home_x - x) + rng.uniform(-22, 22), y + 0.15 * (home_y - y) + rng.uniform(-22, 22)
    clearance_mm = PRESSED_MM if rng.random() < 0.6 else rng.uniform(25, 70)
    pose = poses.RELAXED.sloppy(rng, 1.0)
    arm = person.posed(at_mm, pose, clearance_mm, rng.uniform(-25, 25), rng.uniform(0, 16), rng.uniform(0, 30))
    person.move(arm, _about(person, 0.7))
    person.wait(rng.uniform(0.7, 2.0))


def drink(person: Performer) -> None:
    """Reach for a glass beside the seat, lift it to the mouth, and put it back."""
    side, size = (-1 if person.style.left else 1), person.style.build.size
    person.glass_mm = person.glass_mm or person.place(side * 190, 40)
    x, y = person.glass_mm
    across_x, across_y = (to - at for to, at in zip(person.place(side * 48, -45 * size), person.seat_mm, strict=True))
    reaching = person.posed((x + across_x, y + across_y), poses.RELAXED, 12, roll_deg=75)
    holding = replace(reaching, pose=poses.GRIP)
    go(person, reaching, overlap=0.2)
    person.move(holding, _about(person, 0.35))
    lifted_s = person.end_s
    go(person, replace(holding, palm_mm=person.mouth_mm))
    person.wait(person.rng.uniform(1.0, 2.5))
    go(person, holding)
    person.carrying_s = (lifted_s, person.end_s)
    person.move(reaching, _about(person, 0.3))
    withdraw(person)


def idle(person: Performer, seconds: float) -> None:
    """Pass at least this long without meaning anything. Somebody with a glass drinks from it at most once."""
    until_s, thirsty = person.end_s + seconds, person.glass_mm is not None and person.carrying_s[1] <= person.end_s
    while person.end_s < until_s:
        pastime = (fidget, rest, withdraw, reach_in, drink)[person.rng.choice(5, p=(0.45, 0.2, 0.15, 0.1, 0.1))]
        if (pastime is drink and not thirsty) or (pastime is reach_in and not person.away):
            continue
        pastime(person)
        thirsty &= pastime is not drink
        person.wait(person.rng.uniform(0.3, 2.0))


#: The ways of making each action.
GESTURES: dict[ActionName, tuple[Callable[[Performer], None], ...]] = {
    "bet": (bet,),
    "hit": (tap, draw),
    "stand": (sweep,),
    "double": (point,),
    "split": (vee,),
}
BY_NAME: dict[GestureName, Callable[[Performer], None]] = {
    "bet": bet,
    "tap": tap,
    "draw": draw,
    "sweep": sweep,
    "point": point,
    "vee": vee,
}


def perform(person: Performer, action: ActionName) -> None:
    """Make an action, in one of its ways."""
    ways = GESTURES[action]
    ways[person.rng.integers(len(ways))](person)


def _sign(person: Performer, pose: Pose, action: ActionName, name: str) -> None:
    rng = person.rng
    arm = _casual(person, _near(person, 0, -15), pose, rng.uniform(35, 140), pitch_deg=rng.uniform(-8, 14))
    if not person.away and math.dist(person.goal.palm_mm[:2], arm.palm_mm[:2]) > HARMLESS_MM:
        withdraw(person)
    if person.away:
        go(person, replace(arm, pose=poses.RELAXED), overlap=0.45)
    with _meaning(person, action, name):
        go(person, arm)
        person.wait(rng.uniform(1.1, 1.5))
    _relax(person)


def _relax(person: Performer) -> None:
    person.move(
        replace(person.goal, pose=_sloppy(person, poses.RELAXED), pitch_deg=5.0), _about(person, 0.35), overlap=0.5
    )


@contextmanager
def _meaning(person: Performer, action: ActionName, performance: str) -> Iterator[None]:
    start_s = person.end_s
    yield
    person.intents.append(Intent(action, performance, start_s, person.end_s))


def _casual(
    person: Performer, at_mm: Vec2, pose: Pose, clearance_mm: float, turn_deg: float = 0.0, pitch_deg: float = 0.0
) -> Arm:
    """A posture, as exactly as this person bothers to make it. A hand is most at ease with its thumb a little up."""
    turn_deg, pitch_deg, roll_deg = turn_deg + _error(person, 9), pitch_deg + _error(person, 6), 5 + _error(person, 9)
    return person.posed(at_mm, _sloppy(person, pose), clearance_mm, turn_deg, pitch_deg, roll_deg)


def _open_pose(person: Performer) -> Pose:
    if person.careful:
        return poses.OPEN
    return (poses.OPEN, poses.OPEN, poses.FLAT, poses.FLAT_THUMB_OUT)[person.rng.integers(4)]


def _sloppy(person: Performer, pose: Pose) -> Pose:
    return pose.sloppy(person.rng, person.sloppiness)


def _near(person: Performer, right_mm: float, ahead_mm: float) -> Vec2:
    return person.place(right_mm + _error(person, 20), ahead_mm + _error(person, 20))


def _error(person: Performer, careless_sigma: float) -> float:
    return careless_sigma * person.sloppiness * min(max(person.rng.normal(), -2.2), 2.2)


def _about(person: Performer, seconds: float) -> float:
    return seconds * person.rng.uniform(0.85, 1.15) / person.style.tempo
