"""Write the read-out on a frame. matplotlib would take as long over it as over the whole plot."""

from functools import lru_cache

import numpy as np
from matplotlib.font_manager import findfont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from svmlab.plots.style import INK


@lru_cache(maxsize=1000)
def _letter(character: str, size: int) -> NDArray[np.uint8]:
    font = ImageFont.truetype(findfont("DejaVu Sans"), size)
    tile = Image.new("RGBA", (round(font.getlength(character)), round(1.3 * size)), "white")
    ImageDraw.Draw(tile).text((0, 0), character, fill=INK, font=font)
    return np.asarray(tile)


def write(pixels: NDArray[np.uint8], text: str, density: float) -> None:
    """Write one line across the white top of an RGBA frame."""
    top, left = round(8 * density), round(12 * density)
    line = np.hstack([_letter(character, round(17 * density)) for character in text or " "])
    line = line[:, : pixels.shape[1] - left]
    pixels[top : top + len(line), left : left + line.shape[1]] = line
