"""Runs the demo as a user would: demo_test.py HERO_AND_DRAGON SINEW HAS_WINDOW"""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from PIL import Image

DEMO, SINEW = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
HAS_WINDOW = sys.argv.pop(1) == "1"
PATIENCE = 120 * int(os.environ.get("SINEW_TEST_SLOWNESS", "1"))
NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"SDL_VIDEODRIVER": "dummy"}
# Where the controls are.
HEROES_END, SOFTWARE = (150, 30), (30, 82)


class Demo(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def demo(self, *arguments: object, status: int = 0) -> str:
        command = [DEMO, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=NO_DISPLAY, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_without_a_display_it_writes_a_picture_and_a_film(self) -> None:
        text = self.demo("--heroes", 51, "--dragons", 2, "--frames", 9, "--size", "320x180")
        for phrase in ("51 heroes, 2 dragons", "draws", "shared", "bytes a member", "hero_and_dragon_out/battle.gif"):
            self.assertIn(phrase, text)
        with Image.open(self.folder / "hero_and_dragon_out/battle.png") as picture:
            self.assertEqual(picture.size, (320, 180))
            sky, grass = picture.getpixel((160, 2)), picture.getpixel((310, 170))
            self.assertTrue(sky[2] > sky[0] and grass[1] > grass[2], (sky, grass))
        with Image.open(self.folder / "hero_and_dragon_out/battle.gif") as film:
            self.assertEqual((film.size, film.n_frames), ((160, 90), 5))

    def test_any_count_runs_without_rendering(self) -> None:
        for heroes, dragons, frames in ((0, 0, 1500), (1, 1, 1500), (3, 0, 1500), (100_000, 100, 3)):
            text = self.demo("--no-render", "--heroes", heroes, "--dragons", dragons, "--frames", frames, "--threads", 2)
            self.assertIn(f"{heroes} heroes, {dragons} dragons", text)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_cast_is_exported_and_can_be_swapped_in_again(self) -> None:
        self.demo("--export", "--contact-sheets", "--out", "cast")
        hero_clips = ["idle", "walk", "run", "attack", "block", "hit", "death", "cheer"]
        for name, clips in (("hero", hero_clips), ("dragon", ["fly", "glide", "walk", "breathe_fire", "death"])):
            info = json.loads(subprocess.check_output([SINEW, "info", "--json", self.folder / f"cast/{name}.glb"]))
            self.assertEqual(([clip["name"] for clip in info["clips"]], info["warnings"]), (clips, []))
            with Image.open(self.folder / f"cast/{name}.png") as sheet:
                self.assertEqual(sheet.height * 8, sheet.width * (len(clips) + 1))
        swapped = ("--hero", "cast/hero.glb", "--dragon", "cast/dragon.glb")
        self.assertNotIn("warning", self.demo("--no-render", "--heroes", 20, *swapped))

    def test_mistakes_are_named(self) -> None:
        (self.folder / "file").write_text("not a model")
        self.assertIn("absent.glb", self.demo("--no-render", "--hero", "absent.glb", status=1))
        self.assertIn("file", self.demo("--no-render", "--arena", "file", status=1))
        self.assertIn("file/below", self.demo("--out", "file/below", status=1))
        for option, value in (("--heroes", -1), ("--frames", 0), ("--adapter", "vulkan"), ("--size", "4x4")):
            self.assertIn(option, self.demo(option, value, status=2))

    def spawn(self, command: list, environment: dict[str, str]) -> subprocess.Popen:
        process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True)
        for cleanup in (process.stdout.close, process.wait, process.terminate):
            self.addCleanup(cleanup)
        return process

    @unittest.skipUnless(HAS_WINDOW, "this build has no window")
    def test_the_window_answers_its_controls(self) -> None:
        server = self.spawn(["Xvfb", "-displayfd", "1", "-screen", "0", "720x400x24", "-nolisten", "tcp"], NO_DISPLAY)
        environment = NO_DISPLAY | {"DISPLAY": ":" + server.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11"}
        demo = self.spawn([DEMO, "--heroes", "10", "--dragons", "1", "--size", "720x400"], environment)

        def xdotool(*arguments: object) -> str:
            return subprocess.check_output(["xdotool", *map(str, arguments)], env=environment, text=True, timeout=PATIENCE)

        window = xdotool("search", "--sync", "--name", "11 characters - OpenGL ES - cinematic").split()[0]
        xdotool("windowfocus", "--sync", window)

        def drag_until(start: tuple[int, int], end: tuple[int, int], shown: Callable[[str], bool]) -> None:
            deadline = time.monotonic() + PATIENCE
            while not shown(xdotool("getwindowname", window)):
                self.assertLess(time.monotonic(), deadline)
                xdotool("mousemove", *start, "sleep", 0.3, "mousedown", 1, "sleep", 0.3)
                xdotool("mousemove", *end, "sleep", 0.3, "mouseup", 1, "sleep", 0.3)

        drag_until(SOFTWARE, SOFTWARE, lambda title: "software" in title)
        drag_until((600, 200), (640, 210), lambda title: "free camera" in title)
        drag_until(HEROES_END, HEROES_END, lambda title: int(title.split()[0]) > 50)
        xdotool("key", "F12", "key", "Escape")
        self.assertIn("heroes, 1 dragons", demo.communicate(timeout=PATIENCE)[0])
        self.assertEqual(demo.returncode, 0)
        with Image.open(self.folder / "battle.png") as picture:
            self.assertEqual(picture.size, (720, 400))


if __name__ == "__main__":
    unittest.main()
