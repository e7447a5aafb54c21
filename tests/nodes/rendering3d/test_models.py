import numpy as np
import pytest
import trimesh
from PIL import Image

from overhand.errors import UserError
from overhand_nodes.rendering3d.models import load_model


@pytest.mark.parametrize("name", ["tower.glb", "tower.gltf", "tower.OBJ"])
def test_a_textured_model_is_stood_up_and_scaled(tmp_path, name):
    tower = trimesh.creation.box((1, 4, 2)).apply_translation((7, 7, 7))
    tower.visual = trimesh.visual.TextureVisuals(np.full((8, 2), 0.25), image=Image.new("RGB", (4, 4), "red"))
    tower.export(tmp_path / name)
    (part,) = load_model(tmp_path / name, 80)
    assert part.mesh.corners[[0, -1]] == pytest.approx(np.array([(-10, -20, 0), (10, 20, 80)]), abs=1e-3)
    assert part.material.texture.pixels[0, 0].tolist() == [255, 0, 0]
    assert part.mesh.uvs[0] == pytest.approx((0.25, 0.75))


def test_an_obj_takes_its_materials_colour(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl green\nKd 0 1 0\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl green\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert load_model(tmp_path / "a.obj", 10)[0].material.colour == (0, 1, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.glb", "glTF"), ("a.gltf", "{"), ("a.obj", "v 0 0 0"), ("a.obj", "v 0 0 0\nf 1 2 9"), ("a.3ds", "")],
)
def test_a_bad_model_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=name):
        load_model(tmp_path / name, 10)
