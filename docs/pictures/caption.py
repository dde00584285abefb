"""Puts captions under the panels that sinew_pictures drew, and makes the files small: caption.py FIGURES IMAGES

Needs Debian's python3-pil and fonts-dejavu-core.
"""

# Pillow comes without type stubs.
# mypy: disable-error-code=import

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

BAR_HEIGHT = 44
BAR_COLOR = (24, 27, 35)
TEXT_COLOR = (226, 231, 240)


def captioned(panels: Image.Image, captions: list[str]) -> Image.Image:
    figure = Image.new("RGB", (panels.width, panels.height + BAR_HEIGHT), BAR_COLOR)
    figure.paste(panels)
    pen = ImageDraw.Draw(figure)
    font = ImageFont.truetype("DejaVuSans.ttf", 17)
    width = panels.width // len(captions)
    for index, caption in enumerate(captions):
        left = index * width
        pen.text((left + width // 2, panels.height + BAR_HEIGHT // 2), caption, TEXT_COLOR, font, anchor="mm")
        if index > 0:
            pen.rectangle((left - 1, 0, left, panels.height), BAR_COLOR)
    return figure


def main(figures: Path, images: Path) -> None:
    for text in sorted(figures.glob("*.txt")):
        name = f"{text.stem}.png"
        figure = captioned(Image.open(figures / name), text.read_text(encoding="utf-8").splitlines())
        figure.quantize(256, Image.Quantize.LIBIMAGEQUANT).save(images / name, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
