"""Compiles the skinning snippets, in every language and variant: compile_shaders.py GLSLANG SHADER_FOLDER."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = ("position", "normal", "tangent", "weights", "slots", "moreWeights", "moreSlots")
BODY = """
    SinewSkin four = sinewBlend(weights, slots);
    SinewSkin eight = sinewBlend(weights, slots, moreWeights, moreSlots);
    vec4 result = vec4(sinewPosition(four, position.xyz) + sinewNormal(eight, normal.xyz), 1.0);
    result += sinewTangent(eight, sinewMorphTangent(tangent, weights.xyz, normal.xyz, slots.xyz));
"""
FORMATS = ("", "#define SINEW_DUAL_QUATERNIONS\n", "#define SINEW_SCALED_DUAL_QUATERNIONS\n")
SWITCHES = ("SINEW_STRETCHED", "SINEW_MAX_BONES 12", "SINEW_PALETTE(index) own[index]")
UNITY = "".join(f"#define {name}{size} float{size}\n" for name in ("real", "fixed") for size in ("", "2", "3", "4"))


def glsl(version: str, defines: str, snippet: str) -> str:
    keyword = "attribute" if version == "100" else "in"
    inputs = "".join(f"{keyword} vec4 {name};\n" for name in INPUTS)
    return (
        f"#version {version}\nuniform vec4 own[24];\n{defines}{snippet}{inputs}"
        f"void main() {{{BODY}    gl_Position = result;\n}}\n"
    )


def hlsl(defines: str, snippet: str) -> str:
    inputs = ", ".join(f"float4 {name} : TEXCOORD{index}" for index, name in enumerate(INPUTS))
    return (
        f"StructuredBuffer<float4> own : register(t1);\n{UNITY}{defines}{snippet}"
        f"float4 main({inputs}) : SV_Position {{{BODY.replace('vec4', 'float4')}    return result;\n}}\n"
    )


def main(glslang: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for palette, *chosen in itertools.product(FORMATS, *[(False, True)] * len(SWITCHES)):
            defines = palette + "".join(f"#define {switch}\n" for switch in itertools.compress(SWITCHES, chosen))
            print(f"with:\n{defines}", flush=True)
            for version in ("100", "300 es", "330 core"):
                source = glsl(version, defines, (folder / "skinning.glsl").read_text())
                subprocess.run([glslang, "--stdin", "-S", "vert"], input=source, text=True, check=True)
            subprocess.run(
                [glslang, "--stdin", "-S", "vert", "-D", "-V", "-Od", "-e", "main", "-o", f"{scratch}/out.spv"],
                input=hlsl(defines, (folder / "skinning.hlsl").read_text()),
                text=True,
                check=True,
            )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
