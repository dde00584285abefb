"""What the packaging and platform tests share. Their scripts take SOURCE BUILD VERSION, and then unittest's options."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE, BUILD = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
VERSION = sys.argv.pop(1)
CONSUMED = f"version {VERSION}: 1.71, 0.71\n"
PAINTED = "10 20 30\n"
JOBS = os.environ.get("SINEW_JOBS", os.cpu_count())
RUNTIME_ONLY = ["-DSINEW_BUILD_IO=OFF", "-DSINEW_BUILD_RENDER=OFF"]


def run(*command: object, cwd: Path | None = None, **environment: str) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, f"{' '.join(words)} ended with {done.returncode}:\n{done.stdout[-6000:]}"
    return done.stdout


def scratch(name: str) -> Path:
    """An empty folder outside the checkout. Its path is the same in every run, which lets ccache help."""
    folder = Path(tempfile.gettempdir(), f"sinew-{os.getuid()}-{BUILD.parent.name}", name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir()
    return folder


def copy_source(folder: Path) -> Path:
    """As a fresh clone would be, but with the changes that are not committed yet."""
    shutil.copytree(SOURCE, folder, ignore=lambda at, names: [n for n in names if n == ".git" or Path(at, n) == BUILD or Path(at, n, "CMakeCache.txt").exists()])
    return folder


def configure(source: Path, build: Path, *options: str, **environment: str) -> str:
    cache = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    unity = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=16"]
    return run("cmake", "-S", source, "-B", build, "-G", "Ninja", *cache, *unity, *options, **environment)


def compile_all(build: Path, *targets: str) -> None:
    run("cmake", "--build", build, "--parallel", JOBS, "--target", *(targets or ["all"]))


def configure_consumer(folder: Path, *options: str) -> str:
    shutil.copytree(SOURCE / "tests/system/packaging/consumer", folder / "consumer")
    return configure(folder / "consumer", folder / "build", *options)


def run_consumer(folder: Path, *options: str) -> str:
    configure_consumer(folder, *options)
    compile_all(folder / "build")
    return run(folder / "build/consumer")


def paint_through_pkg_config(prefix: Path, folder: Path) -> str:
    search = next(prefix.rglob("pkgconfig"))
    options = run("pkg-config", "--cflags", "--libs", "sinew", PKG_CONFIG_PATH=str(search)).split()
    run("c++", "-std=c++20", SOURCE / "tests/system/packaging/consumer/painter.cpp", "-o", folder / "painter", *options)
    return run(folder / "painter", LD_LIBRARY_PATH=str(search.parent))


def exported_names(library: Path) -> list[str]:
    return [line.split(" ", 2)[2] for line in run("nm", "-DC", "--defined-only", library).splitlines()]
