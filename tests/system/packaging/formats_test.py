"""Builds io with each format switched off, and with all of them off, where their packages cannot be found."""

import struct
import unittest
from pathlib import Path

from projects import SOURCE, compile_all, configure, run, scratch

STORED = SOURCE / "tests/stored"
# What each option takes with it: the actions of formats/main.cpp, and extensions.
USES = {
    "CAL3D": [("model", SOURCE / "examples/flag/flag.cfg"), ("scene", SOURCE / "examples/flag/flag.xsf"),
              ("save-model", "out.cfg")],
    "COOKED": [("model", STORED / "version1.sinew"), ("model", STORED / "scene1.sinew"), ("save-model", "out.sinew")],
    "GLTF": [("model", STORED / "twins.gltf"), ("save-model", "out.glb"), ("save-model", "out.gltf")],
    "MDM": [("frames", "frames.txt")],
    "SCENE": [("scene", "scene.xml"), ("scene", STORED / "scene1.sinew"), ("save-scene", "out.xml"),
              ("save-scene", "out.sinew")],
    "DDS": [("image", "a.dds")],
    "JPEG": [("image", "a.jpg")],
    "PNG": [("image", "a.png"), ("save-image", "out.png")],
    "TGA_BMP": [("image", "a.tga"), ("image", "a.bmp")],
}
EXTENSIONS = {"CAL3D": {".cfg"}, "COOKED": {".sinew"}, "GLTF": {".glb", ".gltf"}, "MDM": {".mdm"}, "SCENE": {".xml"}}
# Each package, and the formats that need it.
PACKAGES = {"pugixml": {"CAL3D", "SCENE"}, "draco": {"GLTF"}, "squish": {"DDS"}, "JPEG": {"JPEG"}, "spng": {"PNG"}}


def write_samples(folder: Path) -> None:
    dds = b"DDS " + struct.pack("<4I", 124, 0, 4, 4)
    (folder / "a.dds").write_bytes((dds.ljust(84, b"\0") + b"DXT1").ljust(136, b"\0"))
    (folder / "a.tga").write_bytes(b"\0\0\2".ljust(12, b"\0") + struct.pack("<2H2B", 1, 1, 24, 0) + b"bgr")
    (folder / "a.bmp").write_bytes((b"BM" + struct.pack("<6I2H", 58, 0, 54, 40, 1, 1, 1, 24)).ljust(58, b"\0"))
    (folder / "a.png").write_bytes(bytes.fromhex(
        "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
        "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"))
    tables = "".join(f"ffc40014{kind}01{'00' * 15}{symbol}" for kind, symbol in (("00", "04"), ("10", "00")))
    (folder / "a.jpg").write_bytes(bytes.fromhex(
        f"ffd8ffdb004300{'10' * 64}ffc0000b080001000101011100{tables}ffda0008010100003f0043ffd9"))
    (folder / "frames.txt").write_text("[fire]\ns_frame=a.tga\ni_time=100\n")
    (folder / "scene.xml").write_text('<sinew-scene version="2"/>')


class Formats(unittest.TestCase):
    def test_only_the_formats_that_are_off_are_unsupported(self) -> None:
        folder = scratch("formats")
        write_samples(folder)
        for switched in [*({name} for name in USES), set(USES)]:
            off = switched | ({"SCENE"} if "COOKED" in switched else set())
            with self.subTest(off=sorted(switched)):
                options = [f"-DSINEW_FORMAT_{name}={name not in switched}" for name in USES]
                options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}={users <= off}" for name, users in PACKAGES.items()]
                configure(SOURCE / "tests/system/packaging/formats", folder / "build", f"-DSINEW_FOLDER={SOURCE}",
                          "-DSINEW_WARNINGS_AS_ERRORS=ON", "-DSINEW_OPTIMIZE_KERNELS=OFF", *options)
                compile_all(folder / "build", "formats")
                self.check(folder, off)

    def check(self, folder: Path, off: set[str]) -> None:
        uses = [(name, use) for name in USES for use in USES[name]]
        words = [word for _, use in uses for word in use]
        *results, extensions = run(folder / "build/formats", *words, cwd=folder).split("\n")
        for (name, use), result in zip(uses, results, strict=True):
            self.assertRegex(result, f"^unsupported: .*SINEW_FORMAT_{name}" if name in off else "^ok$", use)
        self.assertEqual(set(extensions.split()), set().union(*(EXTENSIONS[name] for name in EXTENSIONS.keys() - off)))


if __name__ == "__main__":
    unittest.main()
