#!/usr/bin/env python3
"""Checks C++ sources with clang-format and clang-tidy, the direction of includes, and Python with flake8 and mypy.

clang-tidy spends about ten seconds on Eigen and GoogleTest in each unit, whatever the file holds. So the sources of
a top-level folder share their flags and are included into a few units, and a source that passed is not checked again
until it, a project header that it includes, its flags or the configuration changes. Passes are kept in
~/.cache/sinew/lint, for all checkouts.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from lint_includes import check_includes
from lint_python import check_python

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sinew" / "lint"
CACHE_DAYS = 30
SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".py"}
SOURCES_PER_UNIT = 100

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)
DIAGNOSTIC = re.compile(r"^(/[^:\n]+):\d+:\d+: (?:fatal error|error|warning):", re.MULTILINE)
NAMESPACE = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
# Namespaces are not indented, so what starts in the first column is at namespace scope.
TYPE_NAME = re.compile(r"^(?:struct|class|union|enum class|enum|using(?! namespace)) (\w+)\b(?!::)", re.MULTILINE)
OTHER_NAME = re.compile(r"^(?!namespace|using|template)[\w\[][^(={;\n]*[ &*](\w+)(?:[({\[;]| =)", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    files: frozenset[Path]  # itself and the project headers that it reaches
    batch: Path  # the file that the build compiles it in, whose sources are known to go together

    def key(self) -> str:
        flags = [flag.replace(str(ROOT), "") for flag in self.flags]
        contents = sorted(f"{os.path.relpath(file, ROOT)}\n{read(file)}" for file in self.files)
        return digest(tool_key("clang-tidy"), os.path.relpath(self.path, ROOT), *flags, *contents)

    def needs_own_unit(self) -> bool:
        """A single-header library is compiled where its macro says."""
        return bool(re.search(r"^#define \w+_IMPLEMENTATION", read(self.path), re.MULTILINE))


@dataclass
class Unit:
    sources: list[Source] = field(default_factory=list)
    files: set[Path] = field(default_factory=set)

    def clashes_with(self, files: set[Path]) -> bool:
        """Whether the same name is declared by a file that only this unit has, and by one that only `files` has."""
        ours, theirs = (set().union(*map(names_in, part)) for part in (self.files - files, files - self.files))
        return bool(ours & theirs)


@functools.cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def is_kernel(path: Path) -> bool:
    """A Highway kernel is compiled once for each CPU, in a namespace of that CPU's."""
    return "foreach_target.h" in read(path)


@functools.cache
def names_in(path: Path) -> frozenset[str]:
    """A guess at the private names it declares. A miss costs only time, since a unit that does not compile is split."""
    if "include" in Path(os.path.relpath(path, ROOT)).parts:
        return frozenset()
    scope = "".join(NAMESPACE.findall(read(path))[:1])
    names = {*TYPE_NAME.findall(read(path)), *OTHER_NAME.findall(read(path))} - {"main"}
    return frozenset(f"{scope}::{name}" for name in names)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@functools.cache
def tool(name: str) -> str:
    """Other versions format differently and have other checks, so 14 is preferred."""
    found = shutil.which(f"{name}-14") or shutil.which(name)
    if found is None:
        sys.exit(f"lint: {name} is not installed; ./run lint installs it")
    return found


@functools.cache
def tool_key(name: str) -> str:
    version = subprocess.run([tool(name), "--version"], capture_output=True, text=True, check=True).stdout
    return digest(*re.findall(r"version \S+", version), read(ROOT / f".{name}"), read(Path(__file__).resolve()))


def has_passed(key: str) -> bool:
    try:
        os.utime(CACHE / key)
    except OSError:
        return False
    return True


def record_pass(key: str) -> None:
    try:
        CACHE.mkdir(parents=True, exist_ok=True)
        (CACHE / key).touch()
    except OSError:
        pass  # without a cache the next run is only slower


def forget_old_passes() -> None:
    oldest = time.time() - CACHE_DAYS * 86400
    try:
        for entry in CACHE.iterdir():
            if entry.stat().st_mtime < oldest:
                entry.unlink()
    except OSError:
        pass  # no cache, or another run is pruning it


def files_under(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not (Path(parent) == ROOT and name.startswith(("build", "shared")))
        ]
        found += [Path(parent, name) for name in names if Path(name).suffix in SUFFIXES]
    return sorted(found)


@functools.cache
def direct_includes(path: Path, folders: tuple[Path, ...]) -> list[Path]:
    found: list[Path] = []
    for bracket, name in INCLUDE.findall(read(path)):
        candidates = (folder / name for folder in ((path.parent, *folders) if bracket == '"' else folders))
        header = next((candidate for candidate in candidates if candidate.is_file()), None)
        if header is not None:
            found.append(header.resolve())
    return found


def reached_files(path: Path, flags: tuple[str, ...]) -> frozenset[Path]:
    folders = tuple(Path(flag[2:]) for flag in flags if flag.startswith("-I"))
    reached, waiting = {path}, [path]
    while waiting:
        fresh = set(direct_includes(waiting.pop(), folders)) - reached
        reached |= fresh
        waiting += fresh
    return frozenset(reached)


def parsing_flags(command: str) -> tuple[str, ...]:
    """Keeps what decides how a source parses. The compiler's own warnings and precompiled headers are dropped."""
    words = shlex.split(command)
    kept: list[str] = []
    for previous, word in zip(words, words[1:]):
        if previous == "-isystem":
            kept.append(f"-isystem{word}")
        elif word.startswith(("-I", "-D", "-U", "-std=")):
            kept.append(word)
    return tuple(kept)


def sources_in(compiled: Path) -> list[Path]:
    """A unity build compiles generated files, each of which includes several sources."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name).resolve() for _, name in INCLUDE.findall(read(compiled))]


def compiled_sources(build: Path) -> dict[Path, Source]:
    database = build / "compile_commands.json"
    if not database.is_file():
        sys.exit(f"lint: no {database}; run `cmake --preset default` first")
    entries = []
    shared: dict[tuple[str, str], dict[str, None]] = {}  # for each top-level folder and language, all its flags in order
    for entry in json.loads(read(database)):
        batch, flags = Path(entry["file"]).resolve(), parsing_flags(entry["command"])
        output = Path(entry["directory"], re.search(r" -o (\S+)", entry["command"])[1]).resolve()
        for path in sources_in(batch):
            if path.is_file() and ROOT in path.parents and build not in path.parents:
                area = shared.setdefault((output.relative_to(build).parts[0], path.suffix), {})
                area.update(dict.fromkeys(flags))
                entries.append((path, batch, flags, area))
    sources: dict[Path, Source] = {}
    for path, batch, flags, area in entries:
        files = reached_files(path, flags)
        # Another target's include paths may hide one of this one's headers.
        flags = tuple(area) if reached_files(path, tuple(area)) == files else flags
        sources.setdefault(path, Source(path, flags, files, batch))
    return sources


def sources_covering(files: list[Path], compiled: dict[Path, Source]) -> list[Source]:
    """A header is checked through one source that includes it."""
    chosen = [compiled[file] for file in files if file in compiled]
    for file in files:
        if not any(file in source.files for source in chosen):
            users = [source for source in compiled.values() if file in source.files]
            if users:
                chosen.append(min(users, key=lambda source: (not has_passed(source.key()), len(source.files))))
            else:
                print(f"lint: {os.path.relpath(file, ROOT)} is not in this build, so only its format is checked")
    return chosen


def pack(sources: list[Source]) -> list[list[Source]]:
    """Joins the build's batches where they have the same flags and declare different names. The largest come first."""
    alone = [[source] for source in sources if source.needs_own_unit()]
    batches: dict[tuple[Path, tuple[str, ...]], list[Source]] = {}
    for source in sources:
        if not source.needs_own_unit():
            batches.setdefault((source.batch, source.flags), []).append(source)
    units: dict[tuple[str, ...], list[Unit]] = {}
    for (_, flags), batch in batches.items():
        files, candidates = set().union(*(source.files for source in batch)), units.setdefault(flags, [])
        room = SOURCES_PER_UNIT - len(batch)
        unit = next((u for u in candidates if len(u.sources) <= room and not u.clashes_with(files)), None)
        if unit is None:
            candidates.append(unit := Unit())
        unit.sources += batch
        unit.files |= files
    return sorted([unit.sources for group in units.values() for unit in group] + alone, key=len, reverse=True)


def unit_text(unit: Path, sources: list[Source]) -> str:
    """Each program's main() gets a name of its own. Highway includes the unit for each CPU, in place of its kernels."""
    kernels = "".join(f'#include "{source.path}"\n' for source in sources if is_kernel(source.path))
    others = [source.path for source in sources if not is_kernel(source.path)]
    text = ""
    for number, path in enumerate(others):
        text += f'#undef main\n#define main main{number} // NOLINT\n#include "{path}"\n'
    if not kernels:
        return text
    name = f'#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE "{unit}"\n'
    return f"{name}#include <hwy/foreach_target.h>\n{kernels}{name}#if HWY_ONCE\n{text}#endif\n"


def run_tidy(sources: list[Source], *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, f"unit{sources[0].path.suffix}")
        unit.write_text(unit_text(unit, sources), encoding="utf-8")
        own_files = "^" + re.sub(r"([][.^$*+?(){}|\\])", r"\\\1", str(ROOT)) + "/"
        command = [tool("clang-tidy"), "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
        command += [f"--header-filter={own_files}", str(unit if len(sources) > 1 else sources[0].path)]
        # Delayed parsing keeps templates that nothing uses, most of Eigen, out of the tree: a quarter less time.
        command += ["--", *sources[0].flags, "-w", "-fdelayed-template-parsing"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def tidy(sources: list[Source]) -> bool:
    result = run_tidy(sources)
    blamed = {Path(name).resolve() for name in DIAGNOSTIC.findall(result.stdout)}
    compiled = "[clang-diagnostic-error" not in result.stdout and (result.returncode == 0 or bool(blamed))
    if not compiled and len(sources) > 1:
        cause = re.search(r".*\[clang-diagnostic-error.*|$", result.stdout)[0]
        print(f"lint: {len(sources)} sources do not compile as one, so they are split: {cause}", flush=True)
        first = [source for source in sources if source.path in blamed]
        if len(first) in (0, len(sources)):
            first = sources[: len(sources) // 2]
        return all([tidy(first), tidy([source for source in sources if source not in first])])

    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    # A finding outside the project's files cannot be pinned on one source.
    if compiled and all(any(file in source.files for source in sources) for file in blamed):
        for source in sources:
            if not source.files & blamed:
                record_pass(source.key())
    return result.returncode == 0


def check_format(files: list[Path]) -> bool:
    """In one process, since starting clang-format takes longer than checking a file."""
    keys = {file: digest(tool_key("clang-format"), file.name, read(file)) for file in files}
    stale = [file for file in files if not has_passed(keys[file])]
    if stale and subprocess.run([tool("clang-format"), "--dry-run", "--Werror", *stale], check=False).returncode != 0:
        return False
    for file in stale:
        record_pass(keys[file])
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="files or folders (default: the whole project)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="folder with compile_commands.json")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="default: one for each core")
    parser.add_argument("--fix-format", action="store_true", help="reformat the files first")
    parser.add_argument("--profile", action="store_true", help="print what each clang-tidy check costs, and stop")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")

    files: list[Path] = []
    for path in (path.resolve() for path in arguments.files or [ROOT]):
        if not path.exists():
            parser.error(f"no such file: {path}")
        files += files_under(path) if path.is_dir() else [path] if path.suffix in SUFFIXES else []
    scripts = [file for file in files if file.suffix == ".py"]
    files = [file for file in files if file.suffix != ".py"]
    if arguments.fix_format and files:
        subprocess.run([tool("clang-format"), "-i", *files], check=True)

    started = time.monotonic()
    sources = sources_covering(files, compiled_sources(arguments.build.resolve()))
    if arguments.profile:
        for unit in pack(sources):
            print(run_tidy(unit, "--enable-check-profile").stderr)
        return 0

    stale = [source for source in sources if not has_passed(source.key())]
    units = pack(stale)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        checks = [pool.submit(check_format, files), pool.submit(check_includes, ROOT, files)]
        checks.append(pool.submit(check_python, ROOT, scripts, CACHE.parent / "mypy"))
        checks += [pool.submit(tidy, unit) for unit in units]
        passed = all([check.result() for check in checks])
    forget_old_passes()
    print(
        f"lint: {'clean' if passed else 'FAILED'}: {len(files) + len(scripts)} files; clang-tidy ran on {len(stale)} of "
        f"{len(sources)} sources, in {len(units)} units; {time.monotonic() - started:.0f} s"
    )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
