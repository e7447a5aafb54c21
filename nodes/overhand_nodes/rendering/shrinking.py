"""Making a picture smaller."""

from PIL import Image


def shrunk_to(image: Image.Image, longest_px: int) -> Image.Image:
    """In proportion, but never to nothing, which `Image.thumbnail` can make of a thin picture."""
    ratio = min(longest_px / max(image.size), 1)
    return image.resize((max(round(image.width * ratio), 1), max(round(image.height * ratio), 1)), reducing_gap=2)
