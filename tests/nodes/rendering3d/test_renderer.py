import numpy as np
import psutil
import pytest

from overhand_nodes.rendering.opengl import open_surface
from overhand_nodes.rendering.placement import Placement
from overhand_nodes.rendering3d import shapes
from overhand_nodes.rendering3d.camera import Camera
from overhand_nodes.rendering3d.transforms import Y, scaling, translation
from overhand_nodes.rendering3d.world import Material, Sun, Texture, Thing, World

FROM_ABOVE = Camera((0, 0, 500), (0, 0, 0), height_mm=100, up=Y)  # a pixel for each millimetre
FLOOR, CUBE, RED = shapes.sheet(400, 400), shapes.box(20), Material((1, 0, 0), lit=False)


@pytest.fixture
def draw():
    surface = open_surface("test", (100, 100), Placement(), headless=True, has_depth=False)
    from overhand_nodes.rendering3d.renderer import Renderer, Viewport

    renderer = Renderer()

    def draw(things, camera=FROM_ABOVE, viewport=(0, 0, 100, 100), smooth=False, **options):
        surface.bind()
        renderer.smooth_edges = smooth
        renderer.draw(World(things, Sun((-1, 0, 1), reach_mm=150), (0, 0, 0), **options), camera, Viewport(*viewport))
        return surface.read().astype(int)

    yield draw
    surface.close()


def test_copies_and_bones_move_a_mesh(draw):
    copies = draw([Thing(CUBE, RED, translation([(-30, 30, 0), (30, 0, 0)]))])[..., 0]
    assert (copies[20, 20], copies[50, 80], copies[50, 50]) == (255, 255, 0)
    skinned = draw([Thing(CUBE.bound(1, 2), RED, bones=translation([(0, 0, 0), (0, -30, 0)]))])[..., 0]
    assert (skinned[80, 50], skinned[50, 50]) == (255, 0)


def test_a_textures_first_row_is_its_top(draw):
    texture = Texture(np.array([[(255, 0, 0)], [(0, 0, 255)]], np.uint8))
    picture = draw([Thing(shapes.sheet(100, 100), Material(texture=texture, lit=False))])
    assert (picture[5, 50].tolist(), picture[95, 50].tolist()) == ([255, 0, 0], [0, 0, 255])


def test_grain_is_blended_when_edges_are_smoothed(draw):
    texture = Texture(np.array([[(255, 0, 0)], [(0, 0, 255)]], np.uint8), is_grain=True)
    things = [Thing(shapes.sheet(100, 100), Material(texture=texture, lit=False))]
    assert draw(things)[5, 50].tolist() == [255, 0, 0]
    assert draw(things, smooth=True)[50, 50] == pytest.approx([128, 0, 128], abs=5)


@pytest.mark.parametrize("gloss", [0.2, 0.8])
def test_gloss_adds_a_highlight_toward_the_sun(draw, gloss):
    matt, glossy = (draw([Thing(shapes.sphere(40), Material((0.3,) * 3, gloss=value))]) for value in (0, gloss))
    assert (glossy - matt)[50, 35, 0] > 100 * gloss > 4 * (glossy - matt)[50, 70, 0]


def test_a_shadow_falls_away_from_the_sun_unless_switched_off(draw):
    things = [Thing(FLOOR), Thing(CUBE, RED, translation((0, 0, 30)))]
    shadowed, plain = draw(things)[..., 1], draw(things, shadows=False)[..., 1]
    assert shadowed[50, 80] < 0.75 * shadowed[50, 20]
    assert plain[50, 80] == pytest.approx(shadowed[50, 20], abs=3)


def test_a_mirror_shows_what_is_above_it_and_not_what_is_below(draw):
    floor, camera = Thing(FLOOR, Material((0, 0, 0), mirror=0.8)), Camera((0, -300, 100), (0, 0, 0), height_mm=100)
    above, below = ([floor, Thing(CUBE, RED, translation((0, 0, z)))] for z in (25, -25))
    assert draw(above, camera)[74, 50, 0] > 150
    assert draw(above, camera, reflections=False)[74, 50, 0] == 0
    assert draw(below, camera).max() == 0


def test_a_mirrored_thing_looks_the_same(draw):
    ball = shapes.sphere(40)
    assert np.abs(draw([Thing(ball)]) - draw([Thing(ball, transform=scaling((-1, 1, 1)))])).mean() < 1


def test_viewports_leave_each_other_alone(draw):
    draw([Thing(FLOOR, RED)])
    picture = draw([], viewport=(50, 0, 50, 50))[..., 0]
    assert (picture[75, 75], picture[25, 75], picture[75, 25]) == (0, 255, 255)


def test_smooth_edges_have_shades_between(draw):
    things = [Thing(shapes.sphere(40), RED)]
    assert len(np.unique(draw(things))) == 2 < len(np.unique(draw(things, smooth=True)))


def test_textures_are_freed_with_their_objects(draw):
    def memory_after(count):
        for _ in range(count):
            draw([Thing(FLOOR, Material(texture=Texture(np.zeros((1024, 1024, 3), np.uint8))))], shadows=False)
        return psutil.Process().memory_info().rss

    before = memory_after(5)
    assert memory_after(40) - before < 60e6  # kept, they would take 220 MB
