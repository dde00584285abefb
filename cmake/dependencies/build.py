"""Builds sinew's dependencies for one of cmake/toolchains, from the packages of the Debian release that this runs on.

Nothing is installed in the system. The result is FOLDER/TOOLCHAIN, where the preset of that name looks for it.
"""

import argparse
import getpass
import hashlib
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE_PACKAGES = ["highway", "googletest", "fmtlib", "meshoptimizer", "utf8proc", "pugixml", "libsquish",
                   "libjpeg-turbo", "libspng", "zlib", "giflib"]
# Only their headers are used, which suit every platform.
HEADER_PACKAGES = ["libeigen3-dev", "libxxhash-dev", "nlohmann-json3-dev", "libfast-float-dev", "libutfcpp-dev",
                   "libstb-dev", "libcli11-dev", "libgles-dev", "libegl-dev"]


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-6000:]}")
    return done.stdout


def download(folder: Path) -> None:
    """With package lists of its own, since few systems list source packages."""
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "headers").mkdir()
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) main", "Origin: Debian")
    lines = sorted({f"{kind} {mirror}\n" for kind in ("deb", "deb-src") for mirror in mirrors.splitlines()})
    (folder / "sources.list").write_text("".join(lines), encoding="utf-8")
    settings = [f"Dir::Etc::SourceList={folder}/sources.list", "Dir::Etc::SourceParts=-", f"Dir::Cache={folder}",
                f"Dir::State::Lists={folder}/lists", f"APT::Sandbox::User={getpass.getuser()}"]
    apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in settings)]
    run(*apt, "update")
    run(*apt, "download", *HEADER_PACKAGES, cwd=folder)
    for package in folder.glob("*.deb"):
        run("dpkg-deb", "--extract", package, folder / "headers")
    run(*apt, "source", "--download-only", "--only-source", *SOURCE_PACKAGES, cwd=folder)
    for name in SOURCE_PACKAGES:
        run("dpkg-source", "--extract", next(folder.glob(f"{name}_*.dsc")), folder / name)


def build(toolchain: Path, sources: Path, root: Path) -> None:
    for part in ("include", "share/cmake", "share/eigen3", "lib/cmake"):
        shutil.copytree(sources / "headers/usr" / part, root / "usr" / part, symlinks=True)
    run("cmake", "-S", HERE, "-B", root / "build", "-G", "Ninja", "--toolchain", toolchain, f"-DSOURCES={sources}",
        f"-DSINEW_DEPENDENCIES={root}", f"-DCMAKE_INSTALL_PREFIX={root}/usr", "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", root / "build", "--target", "install")
    shutil.rmtree(root / "build")


def stamp(*recipes: Path) -> str:
    """The name of the file which says that a folder is complete, and was made by the recipes as they are now."""
    return "made-" + hashlib.sha256(b"".join(recipe.read_bytes() for recipe in recipes)).hexdigest()[:16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", choices=["aarch64", "i686", "libcxx", "mingw"])
    parser.add_argument("--folder", type=Path, default=HERE.parents[1] / "build/dependencies")
    arguments = parser.parse_args()
    toolchain = HERE.parent / "toolchains" / f"{arguments.toolchain}.cmake"
    sources, root = (arguments.folder.resolve() / name for name in ("sources", arguments.toolchain))
    script = Path(__file__)
    downloaded = sources / stamp(script)
    if not downloaded.exists():
        shutil.rmtree(sources, ignore_errors=True)
        print(f"Downloading the packages into {sources}", flush=True)
        download(sources)
        downloaded.touch()
    built = root / stamp(script, toolchain, HERE / "CMakeLists.txt")
    if not built.exists():
        shutil.rmtree(root, ignore_errors=True)
        print(f"Building them into {root}", flush=True)
        build(toolchain, sources, root)
        built.touch()


if __name__ == "__main__":
    main()
