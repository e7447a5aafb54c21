"""The two looks of the simulated hand."""

from functools import cache

import numpy as np

from overhand_messages.physics_layout import BONES, PALM
from overhand_nodes.rendering3d import hand, hand_skin
from overhand_nodes.rendering3d.mesh import Mesh, merge
from overhand_nodes.rendering3d.shapes import box, capsule
from overhand_nodes.rendering3d.transforms import Array, swing, unit
from overhand_nodes.rendering3d.world import Material, Thing

_LENGTHS_MM = np.array([bone.length_mm for bone in BONES])
_TOWARD_ELBOW = unit((0.1, -1.0, 0.2))


def shapes(links: Array) -> Thing:
    """What collides. `links` are the palm's transform and then each bone's."""
    return Thing(_capsules(), Material(gloss=0.5), links[0], np.linalg.inv(links[0]) @ links)


def skinned(links: Array) -> Thing:
    """The skin's joints are put where the simulation's are, so its fingers stop on what they hold."""
    to_palm = np.linalg.inv(links[0])
    local = to_palm @ links[1:]
    starts, backs = local[:, :3, 3], local[:, :3, 2]
    ends = starts + local[:, :3, 1] * _LENGTHS_MM[:, None]
    # The simulated thumb has two bones. The first stands for most of the metacarpal too.
    thumb = [hand.KNUCKLES_MM[0], 0.55 * starts[0] + 0.45 * ends[0], ends[0], ends[1]]
    fingers = np.concatenate([starts[2:].reshape(4, 3, 3), ends[4::3, None]], axis=1)
    joints = np.concatenate([[thumb], fingers])
    nails = hand.frames_through(joints)[..., :3, 2]
    nails[0, 1:], nails[1:] = unit(backs[:2] + [[0.8], [0.5]] * nails[0, 1]), backs[2:].reshape(4, 3, 3)
    forearm = swing((0, -1, 0), to_palm[:3, :3] @ _TOWARD_ELBOW + np.array([0, -1.2, 0]))
    return Thing(hand_skin.skin(), hand_skin.SKIN, links[0], hand.bones(hand.frames_through(joints, nails), forearm))


@cache
def _capsules() -> Mesh:
    colours = {"1": (0.25, 0.55, 0.9), "2": (0.3, 0.75, 0.7), "3": (0.95, 0.72, 0.25)}
    parts = [box(PALM.size_mm, 1.5).painted((0.62, 0.67, 0.76))]
    parts += [capsule((0, 0, 0), (0, b.length_mm, 0), b.radius_mm).painted(colours[b.name[-1]]) for b in BONES]
    return merge(*(part.bound(number, len(parts)) for number, part in enumerate(parts)))
