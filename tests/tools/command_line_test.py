"""The contract of the sinew command, on a model small enough to pose by hand: command_line_test.py SINEW"""

import base64
import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

SINEW = Path(sys.argv.pop(1)).resolve()


def bone(name: str, x: int, parent: int) -> str:
    return f"""<BONE NAME="{name}"><TRANSLATION>{x} 0 0</TRANSLATION><ROTATION>0 0 0 1</ROTATION>
        <LOCALTRANSLATION>{-x} 0 0</LOCALTRANSLATION><LOCALROTATION>0 0 0 1</LOCALROTATION>
        <PARENTID>{parent}</PARENTID></BONE>"""


def vertex(position: str, bones: Sequence[int]) -> str:
    influences = "".join(f'<INFLUENCE ID="{index}">{1 / len(bones)}</INFLUENCE>' for index in bones)
    return f"<VERTEX><POS>{position}</POS><NORM>0 0 1</NORM><TEXCOORD>0 0.25</TEXCOORD>{influences}</VERTEX>"


# In one second the root rises by 4 and makes a quarter turn that takes +X to +Y. The last vertex is unused.
FILES = {
    "arm.xsf": f"<SKELETON>{bone('root', 0, -1)}{bone('hand', 2, 0)}</SKELETON>",
    "arm.xmf": f"""<MESH><SUBMESH>{vertex("3 0 0", [0, 1])}{vertex("0 1 0", [0])}{vertex("0 0 0", [1])}
        {vertex("9 9 9", [])}<MORPH NAME="flex"/><FACE VERTEXID="0 1 2"/></SUBMESH></MESH>""",
    "turn.xaf": """<ANIMATION DURATION="1"><TRACK BONEID="0">
        <KEYFRAME TIME="0"><TRANSLATION>0 0 0</TRANSLATION><ROTATION>0 0 0 1</ROTATION></KEYFRAME>
        <KEYFRAME TIME="1"><TRANSLATION>0 0 4</TRANSLATION><ROTATION>0 0 -1 1</ROTATION></KEYFRAME>
        </TRACK></ANIMATION>""",
    "idle.xaf": '<ANIMATION DURATION="2.5"/>',
    "arm.cfg": "skeleton=arm.xsf\nmesh=arm.xmf\nanimation=idle.xaf\nanimation=turn.xaf\n",
}


class CommandLine(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name, text in FILES.items():
            (self.folder / name).write_text(text)

    def sinew(self, *arguments: str, status: int = 0) -> tuple[str, str]:
        done = subprocess.run([SINEW, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        if status != 0:
            self.assertEqual(done.stdout, "")
        return done.stdout, done.stderr

    def json(self, *arguments: str) -> Any:
        return json.loads(self.sinew(*arguments, "--json")[0])

    def assert_near(self, actual: Sequence[float], expected: Sequence[float]) -> None:
        self.assertEqual(len(actual), len(expected))
        self.assertTrue(all(abs(a - b) < 2e-3 for a, b in zip(actual, expected)), f"{actual} is not {expected}")

    def test_info_counts_what_the_files_store(self) -> None:
        info = self.json("info", "arm.cfg")
        counts = {"bones": 2, "vertices": 4, "triangles": 1, "morphs": 1, "springs": 0}
        expected = counts | {"rooms": 0, "portals": 0, "dummies": 0, "warnings": []}
        self.assertEqual({key: info[key] for key in expected}, expected)
        self.assertEqual([(clip["name"], clip["duration"]) for clip in info["clips"]], [("idle", 2.5), ("turn", 1)])
        self.assertEqual(self.json("info", "arm.cfg", "arm.xmf")["vertices"], 8)
        self.assertRegex(self.sinew("info", "arm.cfg")[0], r"(?s)bones +2\n.*1  turn +1\.000 s")

    def test_convert_turns_the_model_upright_and_lists_its_files(self) -> None:
        # At the end of the turn the hand is at (0, 2, 4), with Z up.
        for output, options, hand in (
            ("a.glb", [], [0, 4, -2]),
            ("b.gltf", ["--up", "y"], [0, 2, 4]),
            ("c.cfg", ["--xml"], [0, 2, 4]),
            ("d.CFG", ["--up", "Y"], [0, -4, 2]),
        ):
            self.assertIn(output, self.sinew("convert", "arm.cfg", *options, "-o", output)[0])
            bones = self.json("pose", output, "--clip", "1", "--time", "1")["bones"]
            self.assert_near(next(b for b in bones if b["name"] == "hand")["matrix"][12:15], hand)
        self.assertTrue((self.folder / "c.xsf").exists() and (self.folder / "d.csf").exists())

    def test_convert_cooks_and_reports_each_clip(self) -> None:
        def turn(output: str, *options: str) -> tuple[int, float, float]:
            report = self.sinew("convert", "arm.cfg", *options, "-o", output)[0].splitlines()
            index, size, error, fraction, name = report[2].split()
            self.assertEqual((index, name), ("1", "turn"))
            return int(size), float(error), float(fraction)

        fine, coarse = turn("a.sinew", "--up", "y"), turn("b.SINEW", "--tolerance", "0.05")
        self.assertTrue(coarse[0] < fine[0] and 0 < fine[2] <= 1e-4 < coarse[2] <= 0.05, (fine, coarse))
        self.assertAlmostEqual(coarse[1] / coarse[2], 9 * 3**0.5, delta=0.2)
        self.assertEqual([self.json("info", name)["up"] for name in ("a.sinew", "b.SINEW")], ["y", "z"])
        self.assert_near(self.json("pose", "a.sinew", "--clip", "turn", "--time", "1")["bones"][1]["matrix"][12:15], [0, 2, 4])

    def test_convert_generates_levels_that_info_lists_and_render_shows(self) -> None:
        # A flat band of 3 by 300 squares. Near levels keep the 606 vertices of its rim, which take 604 triangles.
        corners = "".join(vertex(f"{x} {100 * y} 0", [0]) for y in range(4) for x in range(301))
        faces = "".join(
            f'<FACE VERTEXID="{at} {at + 1} {at + 302}"/><FACE VERTEXID="{at} {at + 302} {at + 301}"/>'
            for at in range(3 * 301)
            if at % 301 < 300
        )
        (self.folder / "sheet.xmf").write_text(f"<MESH><SUBMESH>{corners}{faces}</SUBMESH></MESH>")

        def levels(name: str, *options: str) -> list[Any]:
            self.assertIn("LOD level", self.sinew("convert", *options, "--generate-lod", "-o", name)[0])
            self.assertIn("LOD level", self.sinew("info", name)[0])
            return list(self.json("info", name)["lodLevels"])

        far = levels("far.sinew", "arm.xsf", "sheet.xmf")
        self.assertEqual(far[0], {"level": 1, "triangles": 1800, "error": 0})
        self.assertTrue(far[-1]["level"] == 0 and far[-1]["triangles"] <= 216 and far[-1]["error"] > 0, far)
        self.assertGreaterEqual(levels("near.sinew", "arm.xsf", "sheet.xmf", "--lod-overlap", "1")[-1]["triangles"], 604)
        self.assertEqual(levels("same.sinew", "far.sinew", "--lod-levels", "1"), far)
        self.assertEqual(levels("one.sinew", "far.sinew", "--lod-levels", "1", "--lod-replace")[-1]["triangles"], 900)
        self.assertEqual(self.json("info", "arm.cfg")["lodLevels"], [])
        self.sinew("render", "far.sinew", "--lod", "0", "--size", "32x32", "-o", "far.png")
        self.sinew("render", "far.sinew", "--lod", "2", "-o", "far.png", status=2)
        self.assertIn("--generate-lod", self.sinew("convert", "arm.cfg", "--lod-replace", "-o", "a.sinew", status=2)[1])
        self.sinew("convert", "arm.cfg", "--generate-lod", "--lod-share", "2", "-o", "a.sinew", status=2)

    def test_convert_bakes_a_cooked_model_again_only_if_it_must(self) -> None:
        self.sinew("convert", "arm.cfg", "-o", "a.sinew")
        self.assertEqual(self.sinew("convert", "a.sinew", "-o", "b.sinew")[1], "")
        cooked = (self.folder / "a.sinew").read_bytes()
        self.assertEqual((self.folder / "b.sinew").read_bytes(), cooked)
        self.assertIn("second time", self.sinew("convert", "a.sinew", "--tangents", "--generate-lod", "-o", "c.sinew")[1])
        self.assertGreater((self.folder / "c.sinew").stat().st_size, len(cooked))
        self.assertIn("together", self.sinew("info", "a.sinew", "turn.xaf", status=1)[1])
        self.assertIn(".sinew", self.sinew("convert", "arm.cfg", "--tangents", "-o", "a.glb", status=2)[1])
        for tolerance in ("0", "2", "nan", "fine"):
            self.sinew("convert", "arm.cfg", "--tolerance", tolerance, "-o", "a.sinew", status=2)

    def test_convert_warns_of_losses_and_refuses_what_it_cannot_do(self) -> None:
        self.assertIn("without tracks", self.sinew("convert", "arm.cfg", "-o", "a.cfg")[1])
        self.assertIn(".glb", self.sinew("convert", "arm.cfg", "-o", "a.fbx", status=2)[1])
        self.sinew("convert", "arm.cfg", "--up", "x", "-o", "a.glb", status=2)
        self.assertIn("skeleton", self.sinew("convert", "arm.xmf", "-o", "a.glb", status=1)[1])
        self.assertIn("no/a.glb", self.sinew("convert", "arm.cfg", "-o", "no/a.glb", status=1)[1])
        self.assertFalse((self.folder / "a.glb").exists())

    def test_convert_never_overwrites_what_it_read(self) -> None:
        def contents() -> dict[str, bytes]:
            return {path.name: path.read_bytes() for path in self.folder.iterdir()}

        (self.folder / "paint.xrf").write_text(
            "<MATERIAL><AMBIENT>0 0 0 0</AMBIENT><DIFFUSE>9 9 9 255</DIFFUSE><SPECULAR>0 0 0 0</SPECULAR>"
            "<SHININESS>0</SHININESS><MAP>a_skin.png</MAP></MATERIAL>"
        )
        (self.folder / "a_skin.png").write_bytes(struct.pack("<3I3B", 1, 1, 3, 10, 20, 30))  # a raw image in truth
        self.sinew("convert", "arm.cfg", "paint.xrf", "-o", "b.gltf")
        self.sinew("convert", "arm.cfg", "-o", "b.sinew")
        (self.folder / "copy.gltf").write_bytes((self.folder / "b.gltf").read_bytes())
        (self.folder / "b.bin").write_bytes((self.folder / "b.bin").read_bytes() + b"more")
        (self.folder / "b.gltf").touch()  # so that its buffer does not count as edited since
        (self.folder / "list.cfg").write_text(FILES["arm.cfg"])
        (self.folder / "link.cfg").symlink_to("arm.cfg")
        os.link(self.folder / "b.sinew", self.folder / "twin.sinew")
        before = contents()
        for line, victim in (
            ("arm.cfg -o ./arm.cfg", "arm.cfg"),
            ("link.cfg -o arm.cfg", "arm.cfg"),
            ("copy.gltf -o b.gltf", "b.bin"),
            ("b.sinew --tolerance 0.1 -o b.sinew", "b.sinew"),
            ("b.sinew --tolerance 0.1 -o twin.sinew", "twin.sinew"),
        ):
            self.assertIn(f"{victim}: is part of the input", self.sinew("convert", *line.split(), status=1)[1])
            self.assertEqual(contents(), before)
        for line in ("b.gltf -o b.cfg", "arm.cfg paint.xrf -o a.gltf", "list.cfg --xml -o arm.cfg"):
            self.sinew("convert", *line.split())
        self.assertEqual({name for name, old in before.items() if contents()[name] != old}, {"arm.cfg", "link.cfg"})

    def test_info_shows_the_copyright_and_the_scale_of_a_cfg(self) -> None:
        (self.folder / "b.cfg").write_text("# Copyright: Ada\nscale=0.5\n" + FILES["arm.cfg"])
        self.assertIn("scale", self.sinew("convert", "b.cfg", "-o", "b.sinew")[1])
        self.assertRegex(self.sinew("info", "b.sinew")[0], r"copyright +Ada\n")
        self.assertEqual(json.loads(self.json("info", "b.sinew")["extras"]), {"cfg": {"scale": 0.5}})

    @unittest.skipUnless(os.name == "posix", "needs signals and pipes")
    def test_a_signal_leaves_no_temporary_file(self) -> None:
        (self.folder / "many.cfg").write_text(FILES["arm.cfg"] + "animation=turn.xaf\n" * 300)
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            out = self.folder / number.name
            out.mkdir()
            command = [SINEW, "convert", "many.cfg", "-o", out / "a.cfg"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
                while run.poll() is None and not any(out.iterdir()):
                    pass
                run.send_signal(number)
            self.assertEqual(list(out.glob(".*")), [])
            self.assertEqual(len(self.json("info", str(out / "a.cfg"))["clips"]), 302)

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_an_output_may_be_a_link_to_standard_output(self) -> None:
        (self.folder / "out.obj").symlink_to("/dev/stdout")
        self.assertIn("\nf 1/1/1 ", self.sinew("pose", "arm.cfg", "-o", "out.obj")[0])
        with (self.folder / "log").open("w") as log:
            log.write("# before\n")
            log.flush()
            subprocess.run([SINEW, "pose", "arm.cfg", "-o", "out.obj"], cwd=self.folder, stdout=log, check=True)
        self.assertRegex((self.folder / "log").read_text(), r"^# before\no arm\n")

    def test_a_lone_part_has_no_bones_and_warns_on_standard_error(self) -> None:
        out, err = self.sinew("info", "arm.xmf", "--json")
        self.assertEqual(json.loads(out)["bones"], 0)
        self.assertIn("no skeleton", json.loads(out)["warnings"][0])
        self.assertIn("sinew: warning: arm.xmf", err)
        self.assertEqual(json.loads(out)["boneNames"], [])

    def test_pose_of_a_lone_skinned_part_needs_the_skeleton_or_an_obj(self) -> None:
        for options in ([], ["--json"]):
            error = self.sinew("pose", "arm.xmf", *options, status=1)[1]
            self.assertIn("arm.xmf: has no bones to show without its skeleton", error)
        self.assertEqual(self.json("pose", "arm.xmf", "-o", "out.obj"), {"bones": []})

    def test_info_names_bones_and_morphs(self) -> None:
        info = self.json("info", "arm.cfg")
        self.assertEqual((info["boneNames"], info["morphNames"]), (["root", "hand"], ["flex"]))
        self.assertRegex(self.sinew("info", "arm.cfg")[0], r"\nmorphs\n +0  flex ")

    def test_formats_cannot_be_mixed(self) -> None:
        self.sinew("convert", "arm.cfg", "-o", "a.glb")
        for line, cause in (
            ("a.glb turn.xaf", "turn.xaf: is Cal3D, but a.glb is glTF"),
            ("arm.cfg a.glb", "a.glb: is glTF, but arm.cfg is Cal3D"),
        ):
            self.assertIn(f"{cause}; formats cannot be mixed", self.sinew("info", *line.split(), status=1)[1])

    def test_a_git_lfs_pointer_is_named(self) -> None:
        self.sinew("convert", "arm.cfg", "-o", "a.gltf")
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
        for model, name in (("b.glb", "b.glb"), ("a.gltf", "a.bin"), ("arm.cfg", "arm.xmf")):
            (self.folder / name).write_text(pointer)
            self.assertIn(f"{name}: a Git LFS pointer", self.sinew("info", model, status=1)[1])

    def test_pose_gives_column_major_model_space_matrices(self) -> None:
        rest = self.json("pose", "arm.cfg")["bones"][1]
        self.assertEqual((rest["name"], rest["source"]), ("hand", 1))
        self.assert_near(rest["matrix"], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1])
        for clip, time in (("turn", "1"), ("1", "1.5")):
            hand = self.json("pose", "arm.cfg", "--clip", clip, "--time", time)["bones"][1]
            self.assert_near(hand["matrix"], [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 2, 4, 1])
        halfway = self.json("pose", "arm.cfg", "--clip", "turn", "--time", "0.5")["bones"][1]
        self.assert_near(halfway["matrix"][12:15], [2**0.5, 2**0.5, 2])
        self.assertRegex(self.sinew("pose", "arm.cfg")[0], r"1 +2\.0000 +0\.0000 +0\.0000  hand")

    def test_obj_holds_every_vertex_in_the_order_of_the_file(self) -> None:
        self.sinew("pose", "arm.cfg", "arm.xmf", "--clip", "turn", "--time", "1", "-o", "out.obj")
        rows = [line.split() for line in (self.folder / "out.obj").read_text().splitlines()]
        points = [float(number) for row in rows if row[0] == "v" for number in row[1:]]
        self.assert_near(points, [0, 3, 4, -1, 0, 4, 0, 0, 4, 9, 9, 9] * 2)
        faces = [row[1:] for row in rows if row[0] == "f"]
        self.assertEqual(faces, [["1/1/1", "2/2/2", "3/3/3"], ["5/5/5", "6/6/6", "7/7/7"]])
        self.assertIn(["vt", "0", "0.75"], rows)

    def test_a_failure_leaves_older_output_and_no_litter(self) -> None:
        (self.folder / "out.obj").write_text("old")
        (self.folder / "folder.obj").mkdir()
        self.sinew("pose", "arm.cfg", "--clip", "run", "-o", "out.obj", status=1)
        self.sinew("pose", "arm.xsf", "-o", "out.obj", status=1)
        self.assertIn("cannot be written", self.sinew("pose", "arm.cfg", "-o", "folder.obj", status=1)[1])
        self.assertIn('folder "gone" is missing', self.sinew("pose", "arm.cfg", "-o", "gone/out.obj", status=1)[1])
        self.assertEqual((self.folder / "out.obj").read_text(), "old")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {*FILES, "out.obj", "folder.obj"})

    def test_names_stay_text(self) -> None:
        name = b'a"\x1b[2J\n\xff\xc2\x9b\xc3\xa9'
        transform = struct.pack("<7f", 0, 0, 0, 0, 0, 0, 1)
        header = b"CSF\0" + struct.pack("<3i", 1000, 1, len(name))
        (self.folder / "odd.csf").write_bytes(header + name + transform * 2 + struct.pack("<2i", -1, 0))
        self.assertEqual(self.json("pose", "odd.csf")["bones"][0]["name"], name.decode(errors="replace"))
        self.assertIn(r'a"\x1b[2J\x0a\xff\xc2\x9bé', self.sinew("pose", "odd.csf")[0])
        (self.folder / "arm.xmf").rename(self.folder / "a\nv 1 #.xmf")
        self.assertEqual(self.sinew("pose", "a\nv 1 #.xmf", "-o", "out.obj")[1].count("\n"), 1)
        self.assertTrue((self.folder / "out.obj").read_text().startswith("o a_x0av_1__\nv 3 "))

    def test_input_options_reach_the_loader(self) -> None:
        inner = self.folder / "a" / "b"
        inner.mkdir(parents=True)
        (inner / "far.cfg").write_text("skeleton=../../arm.xsf")
        self.assertIn("--root", self.sinew("info", "a/b/far.cfg", status=1)[1])
        self.assertEqual(self.json("info", "a/b/far.cfg", "--root", ".")["bones"], 2)
        self.assertEqual(self.json("info", "arm.cfg", "--rotate-x-axis")["up"], "y")
        self.assertIn("maxBones", self.sinew("info", "arm.cfg", "--max-bones", "1", status=1)[1])

    def test_prune_keeps_the_bones_named(self) -> None:
        nodes = [{"name": "hip", "children": [2]}, {"name": "spare"}, {"name": "socket"}, {"name": "camera"}]
        (self.folder / "rig.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
        bones = self.json("pose", "--prune", "--keep", "socket", "--keep", "camera", "rig.gltf")["bones"]
        self.assertEqual([each["source"] for each in bones], [0, 2, 3])
        self.assertIn('no bone "sock"', self.sinew("info", "rig.gltf", "--prune", "--keep", "sock", status=1)[1])
        self.assertIn("--prune", self.sinew("info", "rig.gltf", "--keep", "socket", status=2)[1])

    def test_bad_input_exits_with_1(self) -> None:
        (self.folder / "cut.csf").write_bytes(b"CSF\0\xe8\x03")
        self.assertIn("cut.csf: byte 4", self.sinew("info", "cut.csf", status=1)[1])
        self.assertIn("gone.cfg: no such file", self.sinew("pose", "gone.cfg", status=1)[1])
        self.assertIn('0: "idle", 1: "turn"', self.sinew("pose", "arm.cfg", "--clip", "2", status=1)[1])
        self.assertIn("without its skeleton", self.sinew("pose", "turn.xaf", "--clip", "0", status=1)[1])

    def test_bad_usage_exits_with_2(self) -> None:
        for line in (
            "",
            "dance",
            "info",
            "info arm.cfg --loud",
            "info arm.cfg --max-bones -1",
            "pose arm.cfg --time 1",
            "pose arm.cfg --clip 0 --time soon",
            "pose arm.cfg --clip 0 --time nan",
            "pose arm.cfg -o arm.cfg",
            "convert arm.cfg --xml -o a.glb",
            "convert arm.cfg --xml -o a.sinew",
        ):
            self.assertNotEqual(self.sinew(*line.split(), status=2)[1], "")

    def test_help_has_examples(self) -> None:
        self.assertIn("Exit status", self.sinew("--help")[0])
        self.assertRegex(self.sinew("--version")[0], r"^sinew \d+\.\d+")
        for command in ("info", "pose"):
            self.assertIn(f"Examples:\n  sinew {command} ", self.sinew(command, "--help")[0])

    def test_settings_go_into_a_cooked_file(self) -> None:
        trail = {"name": "trail", "time": 0.75, "sync": False, "duration": 0.5, "payload": "\u00e9p\u00e9e"}
        markers = [{"name": "hit", "time": 0.5, "sync": True}, trail]
        turn = {"markers": markers, "rootMotion": {"axes": "z", "yaw": False}}
        settings = {"masks": {"tip": ["hand"]}, "clips": {"turn": turn, "idle": {"additive": True}}}
        (self.folder / "arm.json").write_text(json.dumps(settings), encoding="utf-16")
        self.sinew("convert", "arm.cfg", "--settings", "arm.json", "-o", "arm.sinew")
        info = json.loads(self.sinew("info", "arm.sinew", "--json")[0])
        self.assertEqual(info["masks"], ["tip"])
        self.assertEqual([(c["additive"], c["rootMotion"]) for c in info["clips"]], [(True, False), (False, True)])
        self.assertEqual(info["clips"][1]["markers"], turn["markers"])
        root = json.loads(self.sinew("pose", "arm.sinew", "--clip", "turn", "--time", "1", "--json")[0])["bones"][0]
        self.assertAlmostEqual(root["matrix"][14], 0, delta=1e-2)
        self.assertIn("markers", self.sinew("convert", "arm.sinew", "-o", "arm.glb")[1])
        self.sinew("convert", "arm.cfg", "--settings", "arm.json", "-o", "arm.glb", status=2)

    def test_wrong_settings_are_named_by_their_path(self) -> None:
        for settings, phrase in (
            ({"clips": {"jump": {}}}, 'no clip is named "jump"'),
            ({"clips": {"turn": {"marker": []}}}, "clips.turn.marker"),
            ({"clips": {"turn": {"markers": [{"name": "a", "time": 3}]}}}, "clips.turn.markers[0].time"),
            ({"clips": {"turn": {"rootMotion": {"axes": "w"}}}}, "x, y and z"),
            ({"clips": {"turn": {"rootMotion": {"velocity": [1]}}}}, "must have 3"),
            ({"clips": {"turn": {"rootMotion": True, "additive": True}}}, "cannot go with additive"),
            ({"clips": {"turn": {"additive": {"time": 0.5}}}}, "needs a reference"),
            ({"clips": {"turn": {"additive": {"reference": "turn", "time": 9}}}}, "outside the clip"),
            ({"masks": {"tip": ["nose"]}}, 'no bone is named "nose"'),
            ([], "bad.json"),
        ):
            (self.folder / "bad.json").write_text(json.dumps(settings))
            self.assertIn(phrase, self.sinew("convert", "arm.cfg", "--settings", "bad.json", "-o", "x.sinew", status=1)[1])

    def test_a_clip_is_retargeted_to_a_longer_arm(self) -> None:
        (self.folder / "long.xsf").write_text(f"<SKELETON>{bone('base', 0, -1)}{bone('tip', 6, 0)}</SKELETON>")
        command = ("convert", "long.xsf", "--retarget", "arm.cfg", "--retarget-clip", "turn", "-o", "long.sinew")
        self.assertIn("--map", self.sinew(*command, status=1)[1])
        self.assertIn("left out of the source: hand", self.sinew(*command, "--map", "root=base")[0])
        self.sinew(*command, "--map", "root=base", "--map", "hand=tip")
        tip = json.loads(self.sinew("pose", "long.sinew", "--clip", "turn", "--time", "1", "--json")[0])["bones"][1]
        for got, expected in zip(tip["matrix"][12:15], (0, 6, 12)):
            self.assertAlmostEqual(got, expected, delta=1e-2)

    def test_a_retargeted_clip_keeps_its_credit_and_extras(self) -> None:
        self.sinew("convert", "arm.cfg", "-o", "source.gltf")
        source = json.loads((self.folder / "source.gltf").read_text())
        source["asset"] |= {"copyright": "Ada", "extras": 1}
        source["animations"][1]["extras"] = {"gait": "turn"}
        (self.folder / "source.gltf").write_text(json.dumps(source))
        pairs = ("--map", "root=root", "--map", "hand=hand")
        self.assertIn("extras", self.sinew("convert", "arm.xsf", "--retarget", "source.gltf", *pairs, "-o", "out.gltf")[1])
        result = json.loads((self.folder / "out.gltf").read_text())
        self.assertEqual((result["asset"]["copyright"], result["animations"][1]["extras"]), ("Ada", {"gait": "turn"}))

    def test_a_scene_of_meshes_names_what_a_model_file_loses(self) -> None:
        (self.folder / "level.xml").write_text(
            '<sinew-scene version="1"><asset><file path="arm.cfg"/></asset><geometry asset="0" mesh="0"/>'
            '<node><mesh><level geometry="0"/></mesh></node></sinew-scene>'
        )
        self.assertIn('clips such as "idle"', self.sinew("convert", "level.xml", "-o", "flat.glb")[1])
        self.assertEqual(self.sinew("convert", "level.xml", "-o", "whole.sinew")[1], "")
        self.assertEqual(len(self.json("info", "whole.sinew")["clips"]), 2)

    def test_smooth_normals_keep_the_vertices_of_a_mesh_without_normals(self) -> None:
        # Two walls at a right angle share the edge along X.
        data = struct.pack("<12f6H", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 2, 0, 3, 1)
        walls = {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 60, "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 60}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR"},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "nodes": [{"mesh": 0}],
        }
        (self.folder / "walls.gltf").write_text(json.dumps(walls))
        self.sinew("convert", "walls.gltf", "-o", "flat.sinew")
        self.sinew("convert", "walls.gltf", "-o", "flat.xml")
        self.sinew("convert", "walls.gltf", "--smooth-normals", "-o", "smooth.xml")
        self.sinew("convert", "walls.gltf", "--smooth-normals", "-o", "smooth.glb")
        for line in ("walls.gltf", "flat.sinew", "flat.xml", "smooth.xml", "smooth.glb"):
            self.sinew("pose", line, *([] if line.startswith("smooth") else ["--smooth-normals"]), "-o", "a.obj")
            normals = [row.split()[1:] for row in (self.folder / "a.obj").read_text().splitlines() if row.startswith("vn ")]
            self.assertEqual(len(normals), 4, line)
            self.assert_near([float(number) for number in normals[0]], [0, 0.5**0.5, 0.5**0.5])


if __name__ == "__main__":
    unittest.main()
