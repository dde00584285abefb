"""The contract of `sinew render`: render_test.py SINEW ADAPTER..."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image, ImageSequence
from pictures import box_of, is_bone, write_corridor, write_hands, write_panel, write_roof

SINEW = Path(sys.argv[1]).resolve()
ADAPTERS = sys.argv[2:]
# From 4 away, a right angle of view spans 8 units in 64 pixels.
CAMERA = ("--size", "96x64", "--eye", "0,0,4", "--target", "0,0,0", "--fov", "90", "--background", "10,20,200")


class Render(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        write_panel(self.folder / "panel.gltf")

    def sinew(self, *arguments: str, status: int = 0) -> str:
        done = subprocess.run([SINEW, *arguments], cwd=self.folder, capture_output=True, text=True, env={}, check=False)
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done.stderr

    def render(self, *arguments: str, output: str = "out.png") -> Image.Image:
        self.sinew("render", "panel.gltf", "-o", output, *arguments)
        image = Image.open(self.folder / output)
        self.addCleanup(image.close)
        return image

    def test_a_scene_is_seen_from_its_camera_and_by_its_radii(self) -> None:
        write_corridor(self.folder / "hall.xml")

        def square(*arguments: str) -> tuple[int, int, int, int] | None:
            self.sinew("render", "hall.xml", "-o", "hall.png", "--size", "80x80", "--unlit", *arguments)
            with Image.open(self.folder / "hall.png") as image:
                return box_of(image)

        self.assertEqual(square(), (36, 36, 44, 44))
        self.assertIsNone(square("--hide", "far"))
        self.assertIsNotNone(square("--hide", "behind", "--eye", "0,0,19", "--target", "0,0,0"))
        self.assertIsNone(square("--hide", "behind", "--eye", "0,0,21", "--target", "0,0,0"))
        self.assertIn("holds no model", self.sinew("render", "hall.xml", "-o", "x.png", "--clip", "0", status=1))

    def test_info_pose_and_convert_take_a_scene(self) -> None:
        write_corridor(self.folder / "hall.xml")
        self.sinew("convert", "hall.xml", "-o", "copy.xml")
        self.assertIn("meshes alone", self.sinew("convert", "copy.xml", "-o", "flat.glb"))
        self.assertNotIn("warning", self.sinew("convert", "copy.xml", "-o", "whole.sinew", "--tangents"))
        for file in ("copy.xml", "whole.sinew"):
            info = json.loads(subprocess.check_output([SINEW, "info", file, "--json"], cwd=self.folder))
            counts = [info[key] for key in ("rooms", "portals", "dummies", "vertices", "triangles", "bones")]
            self.assertEqual(counts, [2, 1, 1, 12, 4, 3])
            self.assertEqual(info["nodes"][4]["userData"], [{"key": "hp", "value": 7}])
        for file in ("hall.xml", "flat.glb"):
            self.sinew("pose", file, "-o", "hall.obj")
            lines = (self.folder / "hall.obj").read_text().splitlines()
            self.assertEqual({float(line.split()[3]) for line in lines if line.startswith("v ")}, {-10, 10})

    def test_a_given_camera_and_time_put_the_model_where_arithmetic_does(self) -> None:
        for adapter in ADAPTERS:
            image = self.render(*CAMERA, "--adapter", adapter, "--unlit", "--clip", "slide", "--time", "0.1")
            self.assertEqual(image.size, (96, 64))
            self.assertEqual(box_of(image), (44, 24, 60, 40))
            self.assertEqual(sorted(image.convert("RGB").getcolors()), [(256, (255, 0, 0)), (5888, (10, 20, 200))])

    def test_a_model_that_its_clip_mirrors_is_seen_from_the_front_alone(self) -> None:
        write_roof(self.folder / "panel.gltf")
        for adapter in ADAPTERS:
            at_rest = self.render(*CAMERA, "--adapter", adapter).copy()
            self.assertIsNotNone(box_of(at_rest))
            mirrored = self.render(*CAMERA, "--adapter", adapter, "--clip", "mirror")
            for before, after in zip(at_rest.tobytes(), mirrored.tobytes()):
                self.assertAlmostEqual(before, after, delta=1)
            behind = [word.replace("0,0,4", "0,0,-4") for word in CAMERA]
            self.assertIsNone(box_of(self.render(*behind, "--adapter", adapter, "--clip", "mirror", "--unlit")))

    def test_an_obj_has_the_files_vertices_and_faces_that_agree_with_their_normals(self) -> None:
        write_roof(self.folder / "roof.gltf")
        (self.folder / "mirrored.xml").write_text("""<sinew-scene version="1"><asset><file path="roof.gltf"/></asset>
            <geometry asset="0" mesh="0"/><node matrix="-1 0 0 0  0 1 0 0  0 0 1 0"><mesh><level geometry="0"/></mesh></node>
            </sinew-scene>""")
        for arguments in (["roof.gltf"], ["roof.gltf", "--clip", "mirror"], ["mirrored.xml"]):
            self.sinew("pose", *arguments, "-o", "roof.obj")
            rows = [line.split() for line in (self.folder / "roof.obj").read_text().splitlines()]
            points, normals = ([[float(word) for word in row[1:]] for row in rows if row[0] == kind] for kind in ("v", "vn"))
            faces = [[[int(number) - 1 for number in corner.split("/")] for corner in row[1:]] for row in rows if row[0] == "f"]
            info = json.loads(subprocess.check_output([SINEW, "info", arguments[0], "--json"], cwd=self.folder))
            self.assertEqual((len(points), info["vertices"], len(faces)), (8, 8, 4), arguments)
            for face in faces:
                a, b, c = (points[corner[0]] for corner in face)
                self.assertGreater((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 0, arguments)
                outwards = [(a[0] + b[0] + c[0]) * math.sqrt(0.5), 0, math.sqrt(0.5)]
                for corner in face:
                    self.assertLess(math.dist(normals[corner[2]], outwards), 1e-3, arguments)

    def test_an_obj_keeps_the_fronts_of_a_primitive_that_is_mirrored_in_part(self) -> None:
        write_hands(self.folder / "hands.gltf")
        self.sinew("pose", "hands.gltf", "--clip", "mirror", "-o", "hands.obj")
        rows = [line.split() for line in (self.folder / "hands.obj").read_text().splitlines()]
        points = [[float(word) for word in row[1:]] for row in rows if row[0] == "v"]
        faces = [[points[int(corner.split("/")[0]) - 1] for corner in row[1:]] for row in rows if row[0] == "f"]
        self.assertAlmostEqual(min(point[0] for point in points), -1, 3)
        self.assertEqual([round((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) for a, b, c in faces], [1, 1, 1])

    def test_edges_are_smoothed_unless_nearest(self) -> None:
        half_a_pixel = (*CAMERA, "--unlit", "--clip", "0", "--time", "0.0125")
        self.assertEqual(self.render(*half_a_pixel).convert("RGB").getpixel((40, 30)), (133, 10, 100))
        self.assertEqual(len(self.render(*half_a_pixel, "--nearest").getcolors()), 2)

    def test_without_a_camera_the_model_is_framed_and_lit(self) -> None:
        image = self.render()
        left, top, right, bottom = box_of(image)
        self.assertEqual(image.size, (640, 480))
        self.assertAlmostEqual(bottom - top, 0.84 * 480, delta=4)
        self.assertAlmostEqual(left + right, 640, delta=40)
        self.assertTrue(120 < image.convert("RGB").getpixel((320, 240))[0] < 250)

    def test_up_and_hide_change_what_is_shown(self) -> None:
        left, top, right, bottom = box_of(self.render("--up", "z"))
        self.assertLess(bottom - top, (right - left) / 3, "with z up, the panel lies flat")
        self.assertIsNone(box_of(self.render("--hide", "0", "--material-set", "0")))
        self.assertIn('no mesh "hat"', self.sinew("render", "panel.gltf", "-o", "out.png", "--hide", "hat", status=1))

    def test_the_skeleton_shows_through_the_mesh(self) -> None:
        self.assertIsNone(box_of(self.render(), is_bone))
        self.assertIsNotNone(box_of(self.render("--skeleton"), is_bone))

    def test_a_gif_loops_the_whole_clip(self) -> None:
        gif = self.render(*CAMERA, "--unlit", "--nearest", "--clip", "slide", output="out.GIF")
        frames = [(box_of(frame)[0], frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        self.assertEqual(frames, [(round(40 + 1.6 * index), 40) for index in range(10)])
        self.assertEqual(gif.info["loop"], 0)
        self.assertEqual(gif.convert("RGB").getpixel((0, 0)), (10, 20, 200))

    def test_a_gif_without_a_clip_goes_round_the_model(self) -> None:
        boxes = [box_of(frame) for frame in ImageSequence.Iterator(self.render("--size", "64x64", output="out.gif"))]
        widths = [box[2] - box[0] if box else 0 for box in boxes]
        self.assertEqual(len(widths), 75)
        self.assertTrue(min(widths) < 5 and 35 < max(widths) < 64, widths)

    def test_mistakes_are_named_and_leave_an_older_picture(self) -> None:
        (self.folder / "out.png").write_text("older")
        (self.folder / "idle.xaf").write_text('<ANIMATION DURATION="2.5"/>')
        for option, value in [("--size", "640"), ("--size", "0x4"), ("--size", "9000x4"), ("--eye", "1,2"),
                              ("--target", "1,nan,2"), ("--fov", "180"), ("--background", "0,0,256"),
                              ("--background", "0.5,0,0"), ("--adapter", "vulkan"), ("--samples", "5"), ("--time", "1")]:
            self.assertIn(option, self.sinew("render", "panel.gltf", "-o", "out.png", option, value, status=2))
        self.assertIn(".png or .gif", self.sinew("render", "panel.gltf", "-o", "out.jpg", status=2))
        self.assertIn('"slide"', self.sinew("render", "panel.gltf", "-o", "out.png", "--clip", "run", status=1))
        self.assertIn("idle.xaf: has neither", self.sinew("render", "idle.xaf", "-o", "out.png", status=1))
        self.assertIn("absent", self.sinew("render", "panel.gltf", "-o", "absent/out.png", status=1))
        self.assertEqual((self.folder / "out.png").read_text(), "older")

    def test_view_without_a_display_points_to_render(self) -> None:
        self.assertIn("`sinew render`", self.sinew("view", "panel.gltf", status=1))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
