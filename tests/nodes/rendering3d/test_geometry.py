import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from overhand_nodes.rendering3d import hand, hand_skin, shapes
from overhand_nodes.rendering3d.camera import Camera
from overhand_nodes.rendering3d.mesh import merge
from overhand_nodes.rendering3d.sculpt import Clay, egg
from overhand_nodes.rendering3d.transforms import apply, scaling, swing, unit

directions = st.tuples(*[st.integers(-5, 5)] * 3).filter(any)
bends = st.tuples(*[st.floats(0, 1)] * 5)


def clay_ball():
    clay = Clay()
    clay.add(egg((5, 0, 0), (30, 20, 10)))
    return clay.mesh(1.5)


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (shapes.box((2, 3, 4)), 24),
        (shapes.box(2, rounding=1, steps=8), 4 / 3 * np.pi),
        (shapes.sphere(1, 48).moved(scaling((-1, 2, 1))), 8 / 3 * np.pi),
        (shapes.cylinder(1, 3, top_radius=0, sides=48), np.pi),
        (shapes.capsule((1, 1, 1), (1, 4, 5), 1, sides=48), (5 + 4 / 3) * np.pi),
        (clay_ball(), 4 / 3 * np.pi * 6000),
    ],
)
def test_solids_face_outward_and_hold_their_volume(mesh, volume):
    solid = trimesh.Trimesh(mesh.positions, mesh.triangles, process=False)
    assert solid.volume == pytest.approx(volume, rel=0.02)
    assert ((mesh.normals[mesh.triangles].mean(axis=1) * solid.face_normals).sum(axis=1) >= 0).all()


@given(directions, directions)
def test_swing_takes_one_direction_to_the_other(start, end):
    assert apply(swing(start, end), unit(start)) == pytest.approx(unit(end), abs=1e-6)


@pytest.mark.parametrize(
    "camera", [Camera((0, -100, 0), (0, 0, 0), 90), Camera((0, -100, 0), (0, 0, 0), height_mm=200)]
)
def test_cameras_put_the_edge_of_their_view_at_the_edge_of_the_picture(camera):
    corner = camera.projection(2) @ camera.view() @ (200, 0, 100, 1)
    assert corner[:2] / corner[3] == pytest.approx((1, 1))
    assert abs(corner[2] / corner[3]) < 1


@given(bends)
def test_a_hand_posed_through_its_joints_reaches_them(amounts):
    joints = hand.joints_of(hand.frames(amounts)) * 1.1
    assert hand.joints_of(hand.frames_through(joints)) == pytest.approx(joints, abs=1e-6)


@pytest.mark.parametrize("digit", range(5))
def test_the_skin_follows_a_bent_digit_and_leaves_the_other_tips(digit):
    skin, frames = hand_skin.skin(), hand.frames(np.eye(5)[digit])
    blended = np.einsum("vb,bij->vij", skin.weights, hand.bones(frames))
    posed = np.einsum("vij,vj->vi", blended[:, :3, :3], skin.positions) + blended[:, :3, 3]
    for rest_tip, tip in zip(hand.joints_of(hand.REST)[:, 3], hand.joints_of(frames)[:, 3], strict=True):
        near = np.linalg.norm(skin.positions - rest_tip, axis=1) < 10
        assert near.sum() > 20
        assert np.linalg.norm(posed[near] - tip, axis=1).max() < 11


def test_a_coarsened_mesh_keeps_its_bulk_and_its_layers_of_colour():
    inner = shapes.sphere(50, 48).painted((1, 1, 1))
    coarse = merge(inner, inner.moved(scaling(1.04)).painted((0, 0, 0))).coarsened(15)
    assert len(coarse.triangles) < len(inner.triangles)
    assert (np.ptp(coarse.colours[coarse.triangles], axis=1) == 0).all()
    solid = trimesh.Trimesh(coarse.positions, coarse.triangles)
    assert solid.volume == pytest.approx(4 / 3 * np.pi * (50**3 + 52**3), rel=0.1)
