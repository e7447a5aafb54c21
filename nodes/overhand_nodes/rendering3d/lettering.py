"""Text as textures, to stamp on the picture or to put on a thing."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from overhand_nodes.rendering.text import Face, font, wrap
from overhand_nodes.rendering3d.world import Texture


@lru_cache(maxsize=64)
def lettering(text: str, size_px: int, face: Face = "regular", width_px: int = 4000) -> Texture:
    """White, so that it takes its material's colour. Lines are broken to fit the width, and centred."""
    typeface = font(size_px, face)
    lines = [line for paragraph in text[:2000].splitlines() for line in wrap(paragraph, width_px, size_px, face)]
    width = min(max((int(typeface.getlength(line)) for line in lines), default=0), width_px) + 4
    pitch = round(1.3 * size_px)
    image = Image.new("RGBA", (width, pitch * max(len(lines), 1)), (255, 255, 255, 0))
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((width // 2, pitch * number + size_px), line, "white", typeface, anchor="ms")
    return Texture(np.asarray(image))
