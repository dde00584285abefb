"""Checks that includes between the libraries run one way, and that none reaches into another's private sources.

The include paths enforce most of this, but a path with ".." in it, or one more line of CMake, would get around them.
"""

import os
import re
from pathlib import Path

# What each library may include, besides itself. Bindings, tools, examples, benchmarks and tests may include any.
DEPENDENCIES: dict[str, set[str]] = {
    "core": set(),
    "mixer": {"core"},
    "physique": {"core"},
    "instance": {"core", "mixer", "physique"},
    "render_adapters": {"core", "mixer", "physique", "instance"},
    "io": {"core"},
}
UMBRELLA_HEADERS = {"sinew/sinew.hpp", "sinew/sinew.h"}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def fault_of(file: Path, name: str, quoted: bool) -> str | None:
    """Says what is wrong with including `name` from `file`, which is relative to the project's root."""
    owner, parts = file.parts[0], Path(name).parts
    if ".." in parts:
        stays_inside = quoted and Path(os.path.normpath(file.parent / name)).parts[0] == owner
        return None if stays_inside else f"reaches out of {owner}/; share it through include/ or internal/"
    if "src" in parts[:-1] and parts[0] in {*DEPENDENCIES, "bindings"}:
        return "names a private source; share it through include/ or internal/"
    if owner not in DEPENDENCIES:
        return None
    # A public header is sinew/LIBRARY/..., and an internal one LIBRARY/...
    library = parts[1] if parts[0] == "sinew" else parts[0]
    if name in UMBRELLA_HEADERS or library in DEPENDENCIES.keys() - DEPENDENCIES[owner] - {owner}:
        allowed = ", ".join(sorted(DEPENDENCIES[owner])) or "no other library"
        return f"runs against the direction of the libraries: {owner} may include {allowed}"
    return None


def check_includes(root: Path, files: list[Path]) -> bool:
    """Prints the faults, and tells whether there were none."""
    passed = True
    for file in (file for file in files if file.is_relative_to(root)):
        for number, line in enumerate(file.read_text(encoding="utf-8", errors="replace").splitlines(), 1):
            include = INCLUDE.match(line)
            if include and (fault := fault_of(file.relative_to(root), include[2], quoted=include[1] == '"')):
                print(f"{file}:{number}: error: {include[2]} {fault}", flush=True)
                passed = False
    return passed
