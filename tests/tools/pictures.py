"""What the tests of `sinew render` and `sinew view` share: a model, and a PNG and GIF reader from Pillow."""

import base64
import json
import struct
from collections.abc import Callable
from pathlib import Path

from PIL import Image

Color = tuple[int, int, int]


def write_gltf(path: Path, arrays: list[tuple[str, list[float]]], document: dict[str, object]) -> None:
    """Each array becomes an accessor, and node 0 is the scene."""
    data = b""
    views, accessors = [], []
    for kind, numbers in arrays:
        component, shape, letter = {"INDEX": (5125, "SCALAR", "I"), "JOINTS": (5123, "VEC4", "H")}.get(kind, (5126, kind, "f"))
        accessors.append({"bufferView": len(views), "componentType": component, "type": shape})
        accessors[-1]["count"] = len(numbers) // {"VEC3": 3, "VEC4": 4}.get(shape, 1)
        packed = struct.pack(f"<{len(numbers)}{letter}", *numbers)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed
    buffer = {"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}
    frame = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "buffers": [buffer], "bufferViews": views, "accessors": accessors}
    path.write_text(json.dumps(frame | document))


def write_panel(path: Path) -> None:
    """A red square from -1 to 1 that faces +z. Its clip slides it 2 along x in 0.4 s, and its morph doubles its height."""
    arrays = [
        ("VEC3", [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0]),
        ("VEC3", [0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0]),
        ("SCALAR", [0, 0.4]),
        ("VEC3", [0, 0, 0, 2, 0, 0]),
    ]
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}], "material": 0}
    channel = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    document = {
        "nodes": [{"children": [1], "translation": [0, 0, 0]}, {"mesh": 0, "children": [2]}, {"translation": [0, 1, 0]}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["tall ## %s"]}}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "doubleSided": True}],
        "animations": [{"name": "slide", "samplers": [{"input": 2, "output": 3}], "channels": [channel]}],
    }
    write_gltf(path, arrays, document)


def write_roof(path: Path) -> None:
    """Two red, one-sided slopes without normals, whose ridge runs along y at z = 1. Its clip "mirror" negates x."""
    arrays = [
        ("VEC3", [0, -1, 1, 0, 1, 1, -1, 0, 0, 1, 0, 0]),
        ("INDEX", [0, 1, 2, 1, 0, 3]),
        ("SCALAR", [0, 9]),
        ("VEC3", [-1, 1, 1, -1, 1, 1]),
    ]
    channel = {"sampler": 0, "target": {"node": 1, "path": "scale"}}
    document = {
        "nodes": [{"name": "root", "children": [1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}] * 2}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "animations": [{"name": "mirror", "samplers": [{"input": 2, "output": 3}], "channels": [channel]}],
    }
    write_gltf(path, arrays, document)


def write_hands(path: Path) -> None:
    """One primitive of three triangles that face +z. Its clip "mirror" negates x in the bone of the last."""
    arrays = [
        ("VEC3", [number for y in range(3) for number in (0, y, 0, 1, y, 0, 0, y + 1, 0)]),
        ("JOINTS", [0, 0, 0, 0] * 6 + [1, 0, 0, 0] * 3),
        ("VEC4", [1, 0, 0, 0] * 9),
        ("SCALAR", [0, 9]),
        ("VEC3", [-1, 1, 1, -1, 1, 1]),
    ]
    channel = {"sampler": 0, "target": {"node": 1, "path": "scale"}}
    document = {
        "nodes": [{"children": [1, 2]}, {}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "animations": [{"name": "mirror", "samplers": [{"input": 3, "output": 4}], "channels": [channel]}],
    }
    write_gltf(path, arrays, document)


def write_corridor(path: Path) -> None:
    """A scene of two rooms, with a red square 10 ahead of its camera, which looks down -z through their portal."""
    write_panel(path.with_name("panel.gltf"))
    path.write_text("""<sinew-scene version="1">
        <asset><file path="panel.gltf"/></asset>
        <geometry asset="0" mesh="0"/>
        <node name="near"><room/></node>
        <node name="far"><room/></node>
        <node parent="0"><ground positions="-20 -3 -5  20 -3 -5  0 -3 20" indices="0 1 2"/></node>
        <node name="door"><portal rooms="0 1" corners="-2 -2 -5  2 -2 -5  2 2 -5  -2 2 -5"/></node>
        <node name="square" parent="1" matrix="1 0 0 0  0 1 0 0  0 0 1 -10">
          <mesh><level geometry="0" radius="30"/></mesh><user key="hp" type="int" value="7"/></node>
        <node name="behind" parent="0" matrix="1 0 0 0  0 1 0 0  0 0 1 10"><mesh><level geometry="0"/></mesh></node>
        <node name="mark"><dummy shape="sphere" radius="1"/></node>
        <node><camera fov="1.5707964"/></node>
        </sinew-scene>""")


def is_red(color: Color) -> bool:
    return color[0] > 80 and max(color[1:]) < 20


def is_bone(color: Color) -> bool:
    return color[2] > 100 and 0.87 < color[1] / color[2] < 0.93 and 0.17 < color[0] / color[2] < 0.23


def box_of(image: Image.Image, wanted: Callable[[Color], bool] = is_red) -> tuple[int, int, int, int] | None:
    """Left, top, right and bottom of the pixels of that colour."""
    return Image.frombytes("L", image.size, bytes(map(wanted, image.convert("RGB").getdata()))).getbbox()
