"""The sinew command under a 1 GiB cap on its memory, and with writes that fail: limits_test.py SINEW"""

import json
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
import zlib
from pathlib import Path
from typing import Any

SINEW = Path(sys.argv.pop(1)).resolve()
FLAG = Path(__file__).parents[2] / "examples/flag/flag.cfg"
COLORS = "".join(f"<{name}>9 9 9 9</{name}>" for name in ("AMBIENT", "DIFFUSE", "SPECULAR"))
MATERIAL = f"<MATERIAL>{COLORS}<SHININESS>0</SHININESS><MAP>skin.png</MAP></MATERIAL>"


def gltf(**parts: Any) -> bytes:
    return json.dumps({"asset": {"version": "2.0"}, **parts}).encode()


def zero_vertices(count: int) -> bytes:
    """An accessor without a view stands for zeros, so the file stays tiny."""
    accessor = {"componentType": 5126, "type": "VEC3", "count": count}
    primitive = {"attributes": {"POSITION": 0}}
    return gltf(accessors=[accessor], meshes=[{"primitives": [primitive]}], nodes=[{"mesh": 0}])


def png_header(width: int, height: int) -> bytes:
    header = b"IHDR" + struct.pack(">2I5B", width, height, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\1\0\0IDAT" + bytes(65540)


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def sinew(self, *arguments: object, limit: tuple[int, int] = (resource.RLIMIT_AS, 1 << 30), **options: Any) -> tuple[int, str]:
        def cap() -> None:
            resource.setrlimit(limit[0], (limit[1], limit[1]))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        words = [str(word) for word in (SINEW, *arguments)]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, preexec_fn=cap, **options)
        return done.returncode, done.stderr

    def assert_named(self, limit: str, *arguments: object, status: int = 1) -> None:
        with self.subTest(limit=limit, arguments=arguments):
            start = time.monotonic()
            found, message = self.sinew(*arguments)
            print(f"{limit:13} {time.monotonic() - start:5.2f} s  {message.strip()[-110:]}")
            self.assertIn(limit, message)
            self.assertEqual(found, status)

    def assert_refused(self, limit: str, contents: bytes) -> None:
        (self.folder / "input").write_bytes(contents)
        self.assert_named(limit, "convert", "input", "-o", "out.sinew")

    def test_a_file_of_over_a_gibibyte(self) -> None:
        for start in (b"glTF", b"\x89SNW\r\n\x1a\n"):
            with (self.folder / "large").open("wb") as file:
                file.write(start)
                file.truncate((1 << 30) + 1)
            self.assert_named("maxFileBytes", "pose", "large")

    def test_bones(self) -> None:
        bone = struct.pack("<i2s14f2i", 2, b"b", *[0, 0, 0, 0, 0, 0, 1] * 2, -1, 0)
        self.assert_refused("maxBones", b"CSF\0" + struct.pack("<2i", 1000, 8193) + bone * 8193)
        self.assert_refused("maxBones", gltf(nodes=[{}] * 8193, skins=[{"joints": list(range(8193))}]))
        self.assert_refused("maxBones", b'<ANIMATION DURATION="1"><TRACK BONEID="2000000000"/></ANIMATION>')

    def test_vertices(self) -> None:
        self.assert_refused("maxVertices", zero_vertices(16_000_002))

    def test_data(self) -> None:
        keys = [{"componentType": 5126, "type": kind, "count": 200_000_000} for kind in ("SCALAR", "VEC3")]
        clip = {"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}
        self.assert_refused("maxDataBytes", gltf(accessors=keys, nodes=[{}], animations=[clip]))
        mesh = {"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * 2500}]}
        point = {"componentType": 5126, "type": "VEC3", "count": 3}
        self.assert_refused("maxDataBytes", gltf(accessors=[point], meshes=[mesh], nodes=[{"mesh": 0}] * 2500))
        (self.folder / "padded.xrf").write_text(MATERIAL + " " * 1_000_000)
        self.assert_refused("maxDataBytes", b"material=padded.xrf\n" * 1000)

    def test_nesting(self) -> None:
        self.assert_refused("maxNesting", b'{"asset": {"version": "2.0"}, "extras": ' + b"[" * 1_000_000)
        self.assert_refused("maxNesting", b"<SKELETON>" + b"<A>" * 1_000_000 + b"</A>" * 1_000_000 + b"</SKELETON>")

    def test_images_are_left_out_with_a_warning(self) -> None:
        corners = "".join(f"<VERTEX><POS>{at} 0</POS><NORM>0 0 1</NORM><TEXCOORD>{at}</TEXCOORD></VERTEX>" for at in ("0 0", "1 0", "0 1"))
        (self.folder / "triangle.xmf").write_text(f'<MESH><SUBMESH MATERIAL="0">{corners}<FACE VERTEXID="0 1 2"/></SUBMESH></MESH>')
        for limit, side in (("maxImageSide", 16385), ("maxDataBytes", 16384)):
            (self.folder / "skin.png").write_bytes(png_header(side, side))
            (self.folder / "skin.xrf").write_text(MATERIAL)
            self.assert_named(limit, "render", "triangle.xmf", "skin.xrf", "--size", "8x8", "-o", "out.png", status=0)

    def test_a_year_long_clip_bakes_in_the_size_of_its_keys(self) -> None:
        keys = "".join(f'<KEYFRAME TIME="{at}"><TRANSLATION>0 0 0</TRANSLATION><ROTATION>0 0 {z} 1</ROTATION></KEYFRAME>' for at, z in ((0, 0), (31536000, 1)))
        (self.folder / "year.xaf").write_text(f'<ANIMATION DURATION="31536000"><TRACK BONEID="0">{keys}</TRACK></ANIMATION>')
        self.assertEqual(self.sinew("convert", FLAG, "year.xaf", "-o", "out.sinew")[0], 0)
        self.assertLess((self.folder / "out.sinew").stat().st_size, 20_000)

    def test_a_convert_that_is_killed_or_fails_in_mid_write_leaves_the_old_output(self) -> None:
        for name in ("out.sinew", "out.glb", "out.gltf", "out.cfg"):
            self.assertEqual(self.sinew("convert", FLAG, "--up", "y", "-o", name)[0], 0)
            old = {file: file.read_bytes() for file in self.folder.glob("out*")}
            # Past this size a write raises a signal, which kills it; if that is ignored, as in Python, the write fails.
            for killed, status in ((False, 1), (True, -signal.SIGXFSZ)):
                found, _ = self.sinew("convert", FLAG, "--up", "z", "-o", name, limit=(resource.RLIMIT_FSIZE, 200), restore_signals=killed)
                self.assertEqual(found, status)
                self.assertEqual({file: file.read_bytes() for file in self.folder.glob("out*")}, old)


if __name__ == "__main__":
    unittest.main()
