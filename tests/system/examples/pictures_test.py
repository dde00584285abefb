"""Checks what the Irrlicht and the bare OpenGL ES examples draw: pictures_test.py IRRLICHT BARE_GLES FLAG"""

import math
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from PIL import Image

sys.path.append(str(Path(__file__).parents[2] / "tools"))
from pictures import write_roof

IRRLICHT, BARE_GLES, FLAG = (sys.argv.pop(1) for _ in range(3))


def places(picture: Image.Image, fits: Callable[[int, int, int], bool]) -> list[tuple[int, int]]:
    pixels = picture.convert("RGB").getdata()
    return [(index % picture.width, index // picture.width) for index, color in enumerate(pixels) if fits(*color)]


def middle(points: list[tuple[int, int]]) -> tuple[float, float]:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


class Pictures(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.file = Path(scratch.name, "picture.png")

    def run_irrlicht(self, *arguments: object) -> None:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                display = {"DISPLAY": ":" + server.stdout.readline().strip()}
                subprocess.run([IRRLICHT, self.file, *arguments], env=os.environ | display, check=True, timeout=120)
            finally:
                server.terminate()

    def test_the_knight_holds_irrlichts_sceptre_high_in_his_right_hand(self) -> None:
        self.run_irrlicht()
        with Image.open(self.file) as picture:
            livery = places(picture, lambda r, g, b: r > 60 and r > 3 * g and r > 3 * b)
            orb = places(picture, lambda r, g, b: g > 90 and g > 3 * r)
            # The gold on his chest shows only if he faces the camera with his fronts outward.
            device = places(picture.crop((370, 280, 440, 330)), lambda r, g, b: r > 120 and 0.7 * r < g < 0.85 * r and b < 0.45 * r)
        self.assertGreater(len(livery), 5000)
        self.assertGreater(len(device), 40)
        # A ball 0.2 m across, 4.2 m away, in 600 pixels of 0.75 radians.
        self.assertAlmostEqual(len(orb), math.pi * (0.1 / 4.2 * 300 / math.tan(0.375)) ** 2, delta=300)
        # He faces us in the middle, so his right is our left, and the shield that he holds out is on our right.
        self.assertLess(middle(orb)[0], 400)
        self.assertGreater(max(x for x, _ in livery) - 400, 400 - min(x for x, _ in livery) + 25)
        self.assertLess(middle(orb)[1], min(y for _, y in livery))

    def test_both_show_the_front_of_a_model_that_its_clip_mirrors(self) -> None:
        roof = self.file.with_name("roof.gltf")
        write_roof(roof)
        self.run_irrlicht(roof, "mirror", "root")
        with Image.open(self.file) as picture:
            self.assertGreater(len(places(picture, lambda r, g, b: r > 60 and g < 10 and b < 10)), 20000)
        subprocess.run([BARE_GLES, roof, self.file], check=True, timeout=120)
        with Image.open(self.file) as picture:
            # The slope is 45 degrees from +z, and the light is at (0, 0.4, 1). The back would have 0.3 alone.
            light = 0.3 + 0.7 * math.sqrt(0.5) / math.hypot(1, 0.4)
            self.assertAlmostEqual(picture.getpixel((280, 290))[0], 255 * light, delta=2)

    def test_the_bare_shader_bends_the_flag(self) -> None:
        subprocess.run([BARE_GLES, FLAG, self.file], check=True, timeout=120)
        with Image.open(self.file) as picture:
            flag = places(picture, lambda r, g, b: r > b)
        # It is 2 long and 1 wide, with z up and seen from -y. Its outer half has turned 60 degrees away from the camera.
        size, along, down = math.sqrt(5), 1 / math.hypot(1, 0.4), 0.4 / math.hypot(1, 0.4)

        def column(x: float, y: float, z: float) -> float:
            return 256 + 256 / math.tan(math.pi / 6) * (x - 1) / (size + y * along - (z - 0.5) * down)

        self.assertAlmostEqual(min(x for x, _ in flag), column(0, 0, 1), delta=2)
        self.assertAlmostEqual(max(x for x, _ in flag), column(1.5, math.sin(math.pi / 3), 1), delta=2)


if __name__ == "__main__":
    unittest.main()
