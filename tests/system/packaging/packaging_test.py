"""Takes sinew into other projects, in each of the ways that docs/integration.md describes."""

import json
import re
import shutil
import tarfile
import unittest

from projects import *

ALL_TARGETS = "targets: sinew;core;mixer;physique;instance;io;c;render_adapters;render_software"
ONLY_FOR_DEVELOPERS = ["GTest", "benchmark", "CLI11", "GIF", "Python3", "PkgConfig", "TBB", "Doxygen"]
ONLY_FOR_FILES = ["fmt", "pugixml", "nlohmann_json", "meshoptimizer", "draco", "utf8proc", "FastFloat", "spng", "JPEG",
                  "squish"]


def without(packages: list[str]) -> list[str]:
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


class Installed(unittest.TestCase):
    def test_a_moved_installation_serves_cmake_pkg_config_and_the_shell(self) -> None:
        folder = scratch("installed")
        run("cmake", "--install", BUILD, "--prefix", folder / "first")
        prefix = (folder / "first").rename(folder / "moved")
        for file in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            self.assertNotIn(str(SOURCE), file.read_text(), file)
        self.assertNotIn(str(SOURCE), run("readelf", "-d", prefix / "bin/sinew"))

        flags = "-DCONSUMER_OPTIONS=-O2;-march=native;-fno-exceptions;-fno-rtti"
        self.assertIn(ALL_TARGETS, configure_consumer(folder, f"-DCMAKE_PREFIX_PATH={prefix}", flags))
        compile_all(folder / "build")
        self.assertEqual(run(folder / "build/consumer"), CONSUMED)
        self.assertEqual(run(folder / "build/painter"), PAINTED)
        self.assertEqual(paint_through_pkg_config(prefix, folder), PAINTED)

        flag = shutil.copytree(SOURCE / "examples/flag", folder / "flag") / "flag.cfg"
        search = {"PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
        self.assertEqual(run("pkg-config", "--modversion", "sinew", **search).strip(), VERSION)
        options = run("pkg-config", "--cflags", "--libs", "sinew", **search).split()
        run("cc", "-std=c99", "-pedantic", "-Werror", SOURCE / "examples/c/play.c", "-o", folder / "play", *options)
        self.assertIn("y = 0.87", run(folder / "play", flag))
        library = next(prefix.rglob("libsinew.so"))
        self.assertIn("y = 0.87", run(sys.executable, SOURCE / "examples/python/play.py", library, flag))
        declared = re.findall(r"^SINEW_C_API [^(]*?(\w+)\(", (prefix / "include/sinew/sinew.h").read_text(), re.MULTILINE)
        self.assertEqual(sorted(exported_names(library)), sorted(declared))
        configure(SOURCE / "tests/system/packaging/c_consumer", folder / "c", f"-DCMAKE_PREFIX_PATH={prefix}")
        compile_all(folder / "c")
        self.assertIn("y = 0.87", run(folder / "c/play", flag))
        self.assertIn(VERSION, run(prefix / "bin/sinew", "--version"))
        self.assertEqual(json.loads(run(prefix / "bin/sinew", "info", "--json", flag))["bones"], 2)


class Archives(unittest.TestCase):
    def test_cpack_makes_a_tarball_and_a_deb(self) -> None:
        folder = scratch("archives")
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        with tarfile.open(next(folder.glob(f"sinew-{VERSION}-*.tar.gz"))) as archive:
            listings = ["\n".join(archive.getnames())]
        if Path("/etc/debian_version").exists():
            deb = next(folder.glob(f"sinew_{VERSION}_*.deb"))
            self.assertRegex(run("dpkg-deb", "--field", deb, "Depends"), "libeigen3-dev.*libstdc")
            listings.append(run("dpkg-deb", "--contents", deb))
        for listing in listings:
            for name in ("bin/sinew", "include/sinew/sinew.h", "sinew-config.cmake", "sinew.pc", "libsinew_core.a", "libsinew.so"):
                self.assertIn(name, listing)
        self.assertEqual(json.loads((SOURCE / "vcpkg.json").read_text())["version"], VERSION)


class Subdirectory(unittest.TestCase):
    def test_it_brings_the_libraries_and_nothing_else(self) -> None:
        folder = scratch("subdirectory")
        self.assertIn(ALL_TARGETS, configure_consumer(folder, f"-DSINEW_FOLDER={SOURCE}", *without(ONLY_FOR_DEVELOPERS)))
        self.assertNotRegex(run("ninja", "-C", folder / "build", "-t", "targets"), "sinew_tool|_tests|sinew_bench|hero_and")
        commands = run("ninja", "-C", folder / "build", "-t", "commands", "consumer").splitlines()
        command = next(command for command in commands if "consumer.dir" in command and " -c " in command)
        self.assertNotRegex(command, r" -(W|f|m|DEIGEN|DHWY)")

    def test_the_kernels_are_optimised_in_every_build_type(self) -> None:
        sources = [file for part in ("mixer", "physique", "render_adapters") for file in (SOURCE / part).rglob("*.cpp")]
        kernels = [file.name for file in sources if "foreach_target.h" in file.read_text()]
        self.assertIn("skin_kernels.cpp", kernels)
        for kind, usual in (("RelWithDebInfo", "-O2"), ("Debug", None)):
            folder = scratch(f"subdirectory-{kind}")
            configure_consumer(folder, f"-DSINEW_FOLDER={SOURCE}", f"-DCMAKE_BUILD_TYPE={kind}", "-DCMAKE_UNITY_BUILD=OFF")
            levels = {}
            for command in run("ninja", "-C", folder / "build", "-t", "commands").splitlines():
                if " -c " in command:
                    levels[Path(command.split()[-1]).name] = [None, *re.findall(r" (-O\w)", command)][-1]
            for kernel in kernels:
                self.assertEqual(levels[kernel], "-O3", kernel)
            self.assertEqual(levels["bake.cpp"], usual)


class Fetched(unittest.TestCase):
    def test_the_runtime_alone_builds_as_a_shared_library_from_a_git_url(self) -> None:
        folder = scratch("fetched")
        origin = copy_source(folder / "origin")
        run("git", "init", "-q", "-b", "main", cwd=origin)
        run("git", "add", ".", cwd=origin)
        run("git", "-c", "user.name=sinew", "-c", "user.email=", "commit", "-qm", "sinew", cwd=origin)
        options = [f"-DSINEW_URL={origin.as_uri()}", "-DBUILD_SHARED_LIBS=ON", *RUNTIME_ONLY]
        self.assertEqual(run_consumer(folder, *options, *without(ONLY_FOR_DEVELOPERS + ONLY_FOR_FILES)), CONSUMED)
        names = exported_names(next(folder.rglob("libsinew.so")))
        self.assertIn("sinew_model_update", names)
        owners = [re.sub(r"^(vtable|typeinfo|typeinfo name) for ", "", name) for name in names]
        private = [name for name in owners if not name.startswith("sinew") or name.startswith("sinew::detail")]
        self.assertEqual(sorted(name.split("(")[0] for name in private), ["sinew::detail::abortWith", "sinew::detail::abortWithIndex",
                                                                           "sinew::detail::passOn"])


if __name__ == "__main__":
    unittest.main()
