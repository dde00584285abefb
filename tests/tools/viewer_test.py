"""Drives `sinew view` with xdotool, on an Xvfb server of its own: viewer_test.py SINEW"""

import os
import select
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from pictures import box_of, is_bone, write_corridor

SINEW = Path(sys.argv.pop(1)).resolve()
PATIENCE = 60 * int(os.environ.get("SINEW_TEST_SLOWNESS", "1"))
SCENE = (330, 30, 900, 558)
# Where the controls are, in a window of 900 x 600.
SOFTWARE, GLES, SKELETON = (22, 20), (120, 20), (22, 123)
MORPH_END, CLIP_WEIGHT_END, ACT = (314, 201), (272, 253), (300, 253)
TIMELINE_START, TIMELINE_MIDDLE = (408, 578), (578, 578)


class Viewer(unittest.TestCase):
    def start(self, *server_options: str, file: str = "panel.gltf", **environment: str) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        write_corridor(self.folder / "hall.xml")
        screen = ("-screen", "0", "900x600x24", "-nolisten", "tcp", *server_options)
        server = self.spawn(["Xvfb", "-displayfd", "1", *screen], {})
        self.environment = {"DISPLAY": ":" + self.read_line(server), "SDL_VIDEODRIVER": "x11"} | environment
        self.viewer = self.spawn([SINEW, "view", file, "--size", "900x600"], self.environment)
        self.window = self.xdotool("search", "--sync", "--name", f"{file} - .* - sinew").split()[0]
        self.xdotool("windowfocus", "--sync", self.window)

    def spawn(self, command: list, environment: dict[str, str]) -> subprocess.Popen:
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | environment, stdout=subprocess.PIPE)
        for cleanup in (process.stdout.close, process.wait, process.terminate):
            self.addCleanup(cleanup)
        return process

    def read_line(self, process: subprocess.Popen) -> str:
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0], f"{process.args[0]} says nothing")
        return process.stdout.readline().decode().strip()

    def xdotool(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=os.environ | self.environment, text=True, timeout=PATIENCE)

    def scene(self) -> Image.Image:
        """Also waits until the viewer has taken all earlier input."""
        taken = len(list(self.folder.glob("sinew*.png")))
        name = f"sinew-{taken + 1}.png" if taken else "sinew.png"
        self.xdotool("key", "F12")
        self.assertEqual(self.read_line(self.viewer), name)
        with Image.open(self.folder / name) as screenshot:
            self.assertEqual(screenshot.size, (900, 600))
            return screenshot.crop(SCENE)

    def drag(self, start: tuple[int, int], end: tuple[int, int] | None = None) -> None:
        for step in (("mousemove", *start), ("mousedown", 1), ("mousemove", *(end or start)), ("mouseup", 1)):
            self.xdotool(*step)
            self.scene()

    def wait_for(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)

    def assert_same_place(self, box: tuple[int, ...], other: tuple[int, ...]) -> None:
        self.assertLessEqual(max(abs(a - b) for a, b in zip(box, other)), 1, f"{box} is not {other}")

    def test_every_control_changes_the_picture(self) -> None:
        self.start()
        self.assertIn("OpenGL ES", self.xdotool("getwindowname", self.window))
        first = box_of(self.scene())
        self.wait_for(lambda: box_of(self.scene()) != first)

        self.drag(TIMELINE_START)
        self.xdotool("mousemove", 600, 300)
        self.scene()
        self.xdotool("click", "--repeat", 6, 5)
        rest = box_of(self.scene())
        self.assertEqual(box_of(self.scene()), rest, "scrubbing pauses")
        self.drag(TIMELINE_MIDDLE)
        slid = box_of(self.scene())
        self.assertAlmostEqual((slid[0] - rest[0]) / (rest[2] - rest[0]), 0.5, delta=0.08)

        self.drag(SOFTWARE)
        self.assertIn("software", self.xdotool("getwindowname", self.window))
        self.assert_same_place(box_of(self.scene()), slid)
        self.assertIsNone(box_of(self.scene(), is_bone))
        self.drag(SKELETON)
        self.assertIsNotNone(box_of(self.scene(), is_bone))
        self.drag(GLES)
        self.assertIn("OpenGL ES", self.xdotool("getwindowname", self.window))

        self.drag(CLIP_WEIGHT_END, (100, CLIP_WEIGHT_END[1]))
        self.assert_same_place(box_of(self.scene()), rest)
        self.drag(MORPH_END)
        tall = box_of(self.scene())
        self.assertLess(tall[1], rest[1] - 60)
        self.drag((600, 300), (700, 300))
        turned = box_of(self.scene())
        self.assertNotEqual(turned, tall)

        def acts() -> bool:
            self.xdotool("mousemove", *ACT, "sleep", 0.05, "click", 1, "sleep", 0.1)
            return box_of(self.scene()) != turned

        self.wait_for(acts)
        self.wait_for(lambda: box_of(self.scene()) == turned)
        self.xdotool("key", "Escape")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_a_scene_is_walked_through(self) -> None:
        self.start(file="hall.xml")
        first = box_of(self.scene())
        self.xdotool("keydown", "w")
        self.wait_for(lambda: box_of(self.scene()) != first)
        self.xdotool("keyup", "w", "key", "r")
        self.wait_for(lambda: box_of(self.scene()) == first)
        self.xdotool("mousemove", 600, 450)
        self.scene()
        self.xdotool("click", "--repeat", 5, 4)
        nearer = box_of(self.scene())
        self.assertGreater(nearer[2] - nearer[0], first[2] - first[0] + 10)
        self.drag((600, 450), (640, 450))
        self.assertLess(box_of(self.scene())[0], nearer[0] - 40, "turning right moves it left")

    def test_without_opengl_it_draws_in_software(self) -> None:
        self.start("-extension", "GLX", __EGL_VENDOR_LIBRARY_FILENAMES="absent.json")
        self.assertIn("software", self.xdotool("getwindowname", self.window))
        self.assertIsNotNone(box_of(self.scene()))


if __name__ == "__main__":
    unittest.main()
