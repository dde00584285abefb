"""The slow builds of `./run test --all`: other compilers and CPUs, sanitizers, and everything as a shared library."""

import json
import re
import shutil
import unittest

from projects import *

STRICT = ["-DSINEW_WARNINGS_AS_ERRORS=ON", "-DSINEW_BUILD_BENCHMARKS=OFF"]
PARTS = ("core", "mixer", "physique", "instance", "io", "render_adapters")
THREADED = r"Thread|Executor|Crowd(Worlds)?\.|Determinism|Tiles"


class Shared(unittest.TestCase):
    def test_it_exports_the_whole_api_and_runs_with_the_checkout_gone(self) -> None:
        folder = scratch("shared")
        checkout = copy_source(folder / "checkout")
        configure(checkout, checkout / "build", "-DBUILD_SHARED_LIBS=ON", "-DSINEW_BUILD_EXAMPLES=OFF", *STRICT)
        compile_all(checkout / "build")
        prefix = folder / "prefix"
        run("cmake", "--install", checkout / "build", "--prefix", prefix)
        flag = shutil.copytree(checkout / "examples/flag", folder / "flag") / "flag.cfg"
        shutil.rmtree(checkout)

        run(prefix / "bin/sinew", "render", flag, "--adapter", "gles", "-o", folder / "flag.png")
        self.assertEqual(run_consumer(folder, f"-DCMAKE_PREFIX_PATH={prefix}"), CONSUMED)
        self.assertEqual(run(folder / "build/painter"), PAINTED)
        self.assertEqual(paint_through_pkg_config(prefix, folder), PAINTED)
        library = next(prefix.rglob("libsinew.so"))
        self.assertIn("y = 0.87", run(sys.executable, SOURCE / "examples/python/play.py", library, flag))

        # Whatever the static libraries define directly in the namespace, and a header names, is public.
        headers = "".join(header.read_text() for header in prefix.rglob("*.hpp"))
        exported = {name for file in prefix.rglob("libsinew*.so") for name in exported_names(file)}
        archives = [file for part in PARTS for file in (BUILD / part).rglob("*.a")]
        for name in re.findall(r" T (sinew::(?!detail|io::|soft|fixed|gles)\w+.*)", run("nm", "-C", *archives)):
            if not re.search(r"detail::|\[clone", name) and all(re.search(rf"\b{word}\b", headers) for word in re.findall(r"\w+", re.split(r"[(\[]", name)[0])):
                self.assertIn(name, exported)

    def test_a_renderer_without_io_says_why_it_has_no_textures(self) -> None:
        folder = scratch("without-io")
        run_consumer(folder, f"-DSINEW_FOLDER={SOURCE}", "-DBUILD_SHARED_LIBS=ON", "-DSINEW_BUILD_IO=OFF")
        self.assertRegex(run(folder / "build/painter"), "^255 255 255\n.*skin.tga.*without io")


def check_preset(name: str, *options: str, targets: tuple[str, ...] = (), **environment: str) -> Path:
    """Builds one of CMakePresets.json beside the main build, and runs its tests."""
    build = BUILD / name
    configure(SOURCE, build, f"--preset={name}", f"-DSINEW_GLTF_VALIDATOR_DIR={BUILD}/gltf-validator")
    compile_all(build, *targets)
    report = run("ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error", "-j", JOBS, *options, **environment)
    print(*re.findall(r".*tests passed.*", report))
    return build


class Clang(unittest.TestCase):
    def test_everything_passes_and_runs_nine_tenths_of_the_libraries(self) -> None:
        counts = scratch("counts")
        build = check_preset("coverage", LLVM_PROFILE_FILE=f"{counts}/%2m.profraw")
        run("llvm-profdata-14", "merge", "-sparse", "-o", counts / "all", *counts.glob("*.profraw"))
        programs = [f"-object={program}" for program in (build / "bin").iterdir()]
        report = run("llvm-cov-14", "export", "-summary-only", f"-instr-profile={counts}/all", build / "bin/sinew", *programs)
        files = json.loads(report[report.index('{"data"') :])["data"][0]["files"]
        for part in (*PARTS, "bindings"):
            own = [file["summary"]["lines"] for file in files if Path(file["filename"]).is_relative_to(SOURCE / part)]
            covered, lines = (sum(counted[key] for counted in own) for key in ("covered", "count"))
            print(f"{part:16} {covered:6} of {lines:6} lines, {covered / lines:.1%}")
            with self.subTest(part):
                self.assertGreaterEqual(covered / lines, 0.9)


class Sanitized(unittest.TestCase):
    def test_everything_passes_under_asan_and_ubsan(self) -> None:
        # What a graphics driver keeps in its globals would look leaked once it is unloaded.
        folder = scratch("sanitized")
        (folder / "stay.c").write_text("int dlclose(void* library) { return 0; }")
        run("cc", "-shared", "-o", folder / "stay.so", folder / "stay.c")
        leaks = f"suppressions={SOURCE}/tests/system/packaging/leaks.supp:print_suppressions=0"
        # Clang 14 guesses the extent of a driver's thread-local storage, and its leak check crashes on a wrong guess.
        check_preset("sanitized", LD_PRELOAD=str(folder / "stay.so"), LSAN_OPTIONS=leaks, SINEW_TEST_SLOWNESS="10",
                     ASAN_OPTIONS="intercept_tls_get_addr=0")


class Threads(unittest.TestCase):
    def test_what_uses_threads_passes_under_tsan(self) -> None:
        programs = tuple(f"sinew_{name}_tests" for name in ("core", "physique", "instance", "renderer", "system"))
        check_preset("threads", "-R", THREADED, targets=programs)


class Vendors(unittest.TestCase):
    def test_the_stores_chosen_for_intel_and_for_amd_both_pass(self) -> None:
        for cpu in ("Haswell", "EPYC"):
            qemu = ("qemu-x86_64", "-cpu", cpu)
            self.assertIn("AVX2 on 2 threads", run(*qemu, BUILD / "bin/sinew_core_tests", "--gtest_filter=Determinism.*"))
            report = run(*qemu, BUILD / "bin/sinew_physique_tests", "--gtest_filter=Layouts.S*:LargeCrowd.Palettes*")
            self.assertIn("[  PASSED  ] 3 tests", report)


if __name__ == "__main__":
    unittest.main()
