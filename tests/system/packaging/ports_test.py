"""Builds and tests sinew for other systems, with another standard library, and with the newest dependencies."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from projects import BUILD, CONSUMED, JOBS, RUNTIME_ONLY, SOURCE, compile_all, configure, run, scratch

DEPENDENCIES = BUILD / "dependencies"
NEWEST = ["eigen>=5", "fmt>=12", "libhwy>=1.4", "meshoptimizer>=1", "cli11", "draco", "fast_float", "giflib", "gmock",
          "gtest", "imgui", "libjpeg-turbo", "libutf8proc", "nlohmann_json", "pugixml", "utfcpp", "xxhash"]
FLAG = SOURCE / "examples/flag/flag.cfg"


def build_preset(name, *options, **environment):
    build = BUILD / name
    cache = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    run("cmake", "-S", SOURCE, "-B", build, f"--preset={name}", f"-DSINEW_GLTF_VALIDATOR_DIR={BUILD}/gltf-validator",
        *cache, *options, **environment)
    compile_all(build)
    return build


def dependencies(name):
    run(sys.executable, SOURCE / "cmake/dependencies/build.py", name, "--folder", DEPENDENCIES)
    return DEPENDENCIES / name


def build_port(name):
    return build_preset(name, f"-DSINEW_DEPENDENCIES={dependencies(name)}")


def hashes(report):
    return dict(re.findall(r"([\w-]+) on 2 threads: (\w+)", report))


class Port(unittest.TestCase):
    def assert_passes(self, build, *options):
        report = run("ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error", "-j", JOBS, *options)
        print(*re.findall(r".*tests passed.*|.*\(Skipped\)", report), sep="\n")

    def assert_same_hash(self, build, target="AVX2"):
        """The test holds the numbers too, but passes over kernels that were not compiled."""
        here = hashes(run(BUILD / "bin/sinew_core_tests", "--gtest_filter=Determinism.*"))
        there = hashes(run("ctest", "--test-dir", build, "-V", "-R", "^Determinism"))
        print(f"{build.name}: {there}")
        self.assertIn(target, there)
        self.assertEqual(there[target], here["SSE4" if target == "SSE4" else "AVX2"])


class Libcxx(Port):
    def test_the_libraries_pass_with_the_same_hash(self):
        build = build_port("libcxx")
        self.assertIn("libc++.so", run("readelf", "-d", build / "bin/sinew_core_tests"))
        self.assert_passes(build)
        self.assert_same_hash(build)


class SeparateSources(unittest.TestCase):
    def test_each_source_includes_what_it_uses(self):
        """As a subproject is built. A unity build and a precompiled header would hide a missing include, and so would
        a standard header that happens to include another."""
        build = scratch("separate")
        configure(SOURCE, build, "--preset=libcxx", f"-DSINEW_DEPENDENCIES={dependencies('libcxx')}",
                  "-DCMAKE_UNITY_BUILD=OFF", "-DSINEW_PRECOMPILE_HEADERS=OFF", "-DSINEW_BUILD_TESTS=OFF",
                  "-DSINEW_BUILD_EXAMPLES=OFF")
        units = json.loads((build / "compile_commands.json").read_text())
        self.assertGreater(len(units), 200)

        def errors(unit):
            command = [*shlex.split(unit["command"]), "-fsyntax-only", "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES"]
            done = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
            return done.stderr[:1500] if done.returncode != 0 else ""

        with ThreadPoolExecutor(int(JOBS)) as pool:
            report = "".join(pool.map(errors, units))
        self.assertFalse(report, report)


class ThirtyTwoBits(Port):
    def test_the_libraries_pass_with_the_same_hash(self):
        build = build_port("i686")
        self.assertIn("ELF32", run("readelf", "-h", build / "bin/sinew_core_tests"))
        self.assert_passes(build)
        self.assert_same_hash(build, "SSE4")


class Aarch64(Port):
    def test_the_runtime_passes_with_the_same_hash(self):
        build = build_port("aarch64")
        self.assert_passes(build)
        self.assert_same_hash(build, "NEON")


class Newest(Port):
    def prefix(self):
        if "SINEW_PREFIX" in os.environ:
            return Path(os.environ["SINEW_PREFIX"])
        prefix = DEPENDENCIES / "newest"
        if not (prefix / "complete").exists():
            self.assertTrue(shutil.which("micromamba"), f"install micromamba, or put {NEWEST} in SINEW_PREFIX")
            shutil.rmtree(prefix, ignore_errors=True)
            run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", *NEWEST)
            (prefix / "complete").touch()
        return prefix

    def test_everything_passes_with_the_same_hash(self):
        prefix = self.prefix()
        build = build_preset("newest", "--fresh", SINEW_PREFIX=str(prefix))
        cache = (build / "CMakeCache.txt").read_text()
        for package in ("Eigen3", "fmt", "hwy", "meshoptimizer"):
            self.assertIn(f"\n{package}_DIR:PATH={prefix}/", cache)
        self.assertIn("KhrMeshoptViewsAreDecoded", run("ctest", "--test-dir", build, "-N"))
        # Those take their libraries from the system.
        self.assert_passes(build, "-E", "^Packaging")
        self.assert_same_hash(build)


class Windows(Port):
    @classmethod
    def setUpClass(cls):
        cls.folder = scratch("windows")
        # Wine turns file names into the locale's encoding. Without the two DLLs, it offers to download nothing.
        os.environ.update(WINEPREFIX=str(cls.folder / "wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8",
                          WINEDLLOVERRIDES="mscoree=;mshtml=")
        (cls.folder / "wine").mkdir()
        # Wine's own processes stay between tests, and must not hold a test's output open.
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], **quiet)
        subprocess.run(["wineboot"], check=True, **quiet)
        cls.build = build_port("mingw")
        cls.cross = [f"--toolchain={SOURCE}/cmake/toolchains/mingw.cmake", f"-DSINEW_DEPENDENCIES={DEPENDENCIES}/mingw"]

    def test_the_libraries_and_the_dll_pass_with_the_same_hash(self):
        self.assertIn("Dll.CApiFiles", run("ctest", "--test-dir", self.build, "-N"))
        self.assert_passes(self.build, "-E", "^Khronos")  # there is no Node.js under Wine
        self.assert_same_hash(self.build)

    def test_the_command_takes_any_letters_and_replaces_its_files(self):
        folder = shutil.copytree(FLAG.parent, self.folder / "drapeau é 旗")
        sinew = ["wine", self.build / "bin/sinew.exe"]
        for name in ("旗 é.glb", "旗 é.sinew"):
            (folder / name).write_text("old")
            report = run(*sinew, "convert", f"{folder.name}/flag.cfg", "-o", f"{folder.name}/{name}", cwd=self.folder)
            self.assertIn(name, report)
            poses = [json.loads(run(*program, "pose", name, "--clip=0", "--time=0.5", "--json", cwd=folder))["bones"]
                     for program in (sinew, [BUILD / "bin/sinew"])]
            self.assertAlmostEqual(min(bone["matrix"][0] for bone in poses[0]), 0.5, 3)  # the cosine of 60 degrees
            self.assertEqual(poses[0], poses[1])
        run(*sinew, "render", folder / "旗 é.glb", "--root", folder, "-o", "絵.png", cwd=folder)
        self.assertEqual((folder / "絵.png").read_bytes()[1:4], b"PNG")

    def test_a_model_on_a_network_share_is_saved_and_loaded_with_its_parts(self):
        share = self.folder / "wine/dosdevices/unc/server/share"  # where Wine looks for it
        shutil.copytree(FLAG.parent, share / "art/flag")
        sinew = ["wine", self.build / "bin/sinew.exe"]
        for _ in range(2):
            run(*sinew, "convert", r"\\server\share\art\flag\flag.cfg", "-o", r"\\server\share\art\flag.gltf")
        self.assertEqual(sorted(file.name for file in (share / "art").iterdir()), ["flag", "flag.bin", "flag.gltf"])
        self.assertEqual(json.loads(run(*sinew, "info", "--json", "//server/share/art/flag.gltf"))["vertices"], 6)

    def test_a_private_file_stays_private_when_it_is_replaced(self):
        file = self.folder / "private.glb"
        file.write_text("old")
        file.chmod(0o600)  # which Wine shows as an access list
        run("wine", self.build / "bin/sinew.exe", "convert", FLAG, "-o", file)
        # Wine turns the owner's entry back into the bits of both the user and the group.
        self.assertEqual((file.read_bytes()[:4], file.stat().st_mode & 0o007), (b"glTF", 0))

    def test_a_c_project_uses_the_installed_dll_which_needs_only_windows(self):
        prefix = self.folder / "installed"
        run("cmake", "--install", self.build, "--prefix", prefix)
        imports = re.findall(r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", prefix / "bin/sinew.dll"))
        self.assertEqual({name.lower() for name in imports}, {"advapi32.dll", "kernel32.dll", "msvcrt.dll"})
        build = self.folder / "c"
        configure(SOURCE / "tests/system/packaging/c_consumer", build, *self.cross, f"-DCMAKE_PREFIX_PATH={prefix}")
        compile_all(build)
        self.assertIn("y = 0.87", run("wine", build / "play.exe", FLAG, WINEPATH=str(prefix / "bin")))

    def test_the_cpp_api_works_from_a_dll(self):
        build = self.folder / "shared"
        configure(SOURCE / "tests/system/packaging/consumer", build, *self.cross, f"-DSINEW_FOLDER={SOURCE}",
                  "-DBUILD_SHARED_LIBS=ON", "-DSINEW_WARNINGS_AS_ERRORS=ON", "-DCMAKE_EXE_LINKER_FLAGS=", *RUNTIME_ONLY)
        compile_all(build)
        runtimes = [Path(run("x86_64-w64-mingw32-g++-posix", f"-print-file-name={name}").strip()).parent
                    for name in ("libstdc++-6.dll", "libwinpthread-1.dll")]
        search = ";".join(str(folder) for folder in (build / "sinew", *runtimes))
        self.assertEqual(run("wine", build / "consumer.exe", WINEPATH=search), CONSUMED)

    def test_no_path_goes_through_the_ansi_code_page(self):
        guard = ["-fsyntax-only", "-include", SOURCE / "tests/system/packaging/no_ansi_paths.hpp",
                 "-DCLI11_HAS_FILESYSTEM=0"]  # its checks of files, which sinew does not use, make that mistake
        units = [unit for unit in json.loads((self.build / "compile_commands.json").read_text())
                 if re.search(r"sinew_(io|c|render_adapters|tool|app|(tool|battle)_options)\.dir.*cxx", unit["file"])]
        self.assertGreater(len(units), 5)
        for unit in units:
            words = shlex.split(re.sub(r" -include \S+| -o \S+", "", unit["command"]))
            run(words[0], *guard, *words[1:], cwd=self.build)
        (self.folder / "wrong.cpp").write_text("bool f(std::string name) { return std::filesystem::exists(name); }")
        with self.assertRaisesRegex(AssertionError, "deleted function"):
            run(words[0], "-std=c++20", *guard, self.folder / "wrong.cpp")
        for part in ("io", "bindings", "render_adapters", "tools"):
            for file in (SOURCE / part).rglob("*.?pp"):
                if file.name != "system_posix.cpp":
                    self.assertNotRegex(file.read_text(), r"\.(generic_)?string\(\)", file)


if __name__ == "__main__":
    unittest.main()
