import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from overhand_messages.scene import File
from overhand_nodes.apps.media.album import Album
from overhand_nodes.apps.media.folder import BadFile
from overhand_nodes.apps.media.images import aspect_of, decode


def look(path, size_px=60):
    return np.asarray(decode(File(str(path), size_px), size_px)).astype(int)


@pytest.mark.parametrize("suffix", [".JPG", ".png", ".tif", ".webp", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_come_out_the_way_up_that_exif_says(tmp_path, suffix, orientation):
    stored = Image.new("RGB", (60, 40), "blue")
    stored.paste("red", (0, 0, 30, 20))
    exif = stored.getexif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(stored)
    stored.save(path := tmp_path / f"photo{suffix}", exif=exif.tobytes())
    assert aspect_of(path) == upright.width / upright.height
    assert np.abs(look(path) - np.asarray(upright)).mean() < 12


@pytest.mark.parametrize(
    ("name", "image", "expected"),
    [
        ("clear.png", Image.new("RGBA", (9, 9), (0, 0, 0, 0)), (255, 255, 255)),
        ("deep.png", Image.new("I;16", (9, 9), 0x8000), (128, 128, 128)),
        ("print.jpg", Image.new("CMYK", (9, 9), (255, 0, 0, 0)), (0, 255, 255)),
        ("palette.gif", Image.new("RGB", (9, 9), "red").quantize(), (255, 0, 0)),
        ("thread.png", Image.new("L", (5000, 1), 40), (40, 40, 40)),
    ],
)
def test_every_kind_of_pixel_shows_its_colour(tmp_path, name, image, expected):
    image.save(tmp_path / name)
    assert look(tmp_path / name)[0, 0] == pytest.approx(expected, abs=3)


def test_a_very_large_photograph_is_shrunk(tmp_path):
    Image.new("L", (16320, 12240), 200).save(path := tmp_path / "phone.jpg")
    assert look(path, 400).shape == (300, 400, 3)


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA"])
def test_a_png_read_in_strips_matches_one_read_whole(tmp_path, mode):
    grain = np.random.default_rng(0).integers(0, 256, (90, 70, 4), np.uint8)
    image = Image.fromarray(grain).resize((701, 903)).convert(mode)
    image.save(tmp_path / "strips.png", compress_level=1)
    image.save(tmp_path / "whole.tif")
    assert (look(tmp_path / "strips.png", 903) == look(tmp_path / "whole.tif", 903)).all()
    (tmp_path / "cut.png").write_bytes((tmp_path / "strips.png").read_bytes()[:-5000])
    with pytest.raises(EOFError):
        look(tmp_path / "cut.png")


def test_a_large_png_is_never_held_whole(tmp_path):
    Image.new("RGB", (4000, 3000), "red").save(path := tmp_path / "scan.png", compress_level=1)
    limit, before = Image.core.get_block_size(), Image.core.get_stats()
    assert (look(path) == (255, 0, 0)).all()
    after = Image.core.get_stats()
    blocks = sum(after[name] - before[name] for name in ("allocated_blocks", "reused_blocks", "reallocated_blocks"))
    assert limit < 4000 * 3000 * 4  # so that a whole one would take several blocks
    assert blocks == after["new_count"] - before["new_count"]


@pytest.mark.parametrize(("subsampling", "limit"), [("4:2:0", 66), ("4:4:4", 33)])
def test_a_progressive_jpegs_limit_follows_the_memory_that_it_needs(tmp_path, subsampling, limit):
    Image.new("RGB", (48, 32)).save(path := tmp_path / "export.jpg", progressive=True, subsampling=subsampling)
    path.write_bytes(path.read_bytes().replace(struct.pack(">BHH", 8, 32, 48), struct.pack(">BHH", 8, 9000, 9000)))
    with pytest.raises(BadFile, match=f"81 megapixels.* is {limit}$"):
        aspect_of(path)


def test_an_album_finds_pictures_in_order_and_names_what_it_skips(tmp_path):
    (tmp_path / "trip").mkdir()
    for name in "IMG_10.JPEG", "img_9.png", "trip/été.Jpg", ".hidden.png", "bomb.png":
        Image.new("RGB", (3, 2)).save(tmp_path / name)
    content = (tmp_path / "bomb.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + content[24:29]
    (tmp_path / "bomb.png").write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    (tmp_path / "notes.txt").write_text("not a picture")
    (tmp_path / "empty.jpg").touch()
    skipped = {}
    album = Album(tmp_path, lambda path, why: skipped.update({path.name: why}))
    assert [photo.name for photo in album.photos()] == ["img_9.png", "IMG_10.JPEG", "été.Jpg"]
    assert skipped == {
        "bomb.png": "it has 900 megapixels, and the limit for such a PNG is 150",
        "empty.jpg": "it is damaged, or not what its name says",
    }
