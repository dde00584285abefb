"""Compiles the public headers as users' builds do. It takes SOURCE EIGEN, and then unittest's options."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, EIGEN = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
FOLDERS = [SOURCE / "include", *SOURCE.glob("*/include")]
HEADERS = sorted(str(file.relative_to(folder)) for folder in FOLDERS for file in folder.rglob("*.h*"))
EVERYTHING = "".join(f"#include <{name}>\n" for name in ["sinew/sinew.hpp", *HEADERS])
C_API = "#include <sinew/sinew.h>\n"
# As pkg-config gives them: Eigen is not marked as a system library.
FLAGS = [*(f"-I{folder}" for folder in (*FOLDERS, EIGEN)), "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
CXX, C = ["-xc++", "-std=c++20"], ["-xc", "-std=c99"]
MINGW = "x86_64-w64-mingw32-gcc-posix"

QT = """
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)
"""
XLIB = "#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n"
# MinGW's C++ library takes these away again, as Microsoft's does not. It needs them gone while it is read.
MIN_AND_MAX = """
#include <bits/stdc++.h>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
"""
# What Unreal Engine and Apple's frameworks define.
ENGINES = """
#define check(condition) ((void)(condition))
#define verify(condition) ((void)(condition))
#define ensure(condition) (condition)
#define nil 0
"""
KEPT = """
#if !defined(slots) || !defined(None) || !defined(Success) || !defined(Complex)
#error "a macro of the host's is gone"
#endif
"""


def compile_text(compiler, options, text):
    done = subprocess.run([compiler, *options, *FLAGS, "-"], input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and not done.stderr, done.stderr[:6000]
    return done.stdout


def check(compiler, options, text):
    compile_text(compiler, [*options, "-fsyntax-only"], text)


def own_code(compiler, options, text):
    """What is left of each line of sinew's headers after the preprocessor."""
    lines, file, number = {}, "", 0
    for line in compile_text(compiler, [*options, "-E"], text).splitlines():
        if marker := re.match(r'# (\d+) "(.*)"', line):
            number, file = int(marker[1]), marker[2]
            continue
        if any(file.startswith(str(folder)) for folder in FOLDERS) and line.strip():
            lines[f"{file}:{number}"] = lines.get(f"{file}:{number}", "") + "".join(line.split())
        number += 1
    return lines


class Case(unittest.TestCase):
    def assert_untouched(self, compiler, options, macros, headers):
        """A macro may also rename a function or remove a field without any error."""
        plain = own_code(compiler, options, headers)
        self.assertGreater(len(plain), 200)
        after = own_code(compiler, options, macros + headers)
        self.assertEqual([place for place in plain if plain[place] != after.get(place)], [])
        check(compiler, options, macros + headers)


class Libcxx(Case):
    def test_every_header_compiles_and_so_does_a_program(self):
        check("clang++-16", [*CXX, "-stdlib=libc++"], EVERYTHING + (SOURCE / "examples/scene.cpp").read_text())


class ThirtyTwoBits(Case):
    def test_every_header_compiles_without_narrowing(self):
        options = ["-Wconversion", "-Wno-sign-conversion"]
        check("i686-linux-gnu-g++", CXX + options, EVERYTHING + "static_assert(sizeof(void*) == 4);\n")
        check("i686-linux-gnu-gcc", C + options, C_API)


class AfterWindows(Case):
    def test_no_macro_of_windows_qt_or_xlib_changes_a_header(self):
        xlib = "#define None 0L\n#define Success 0\n#define Complex 0\n#define Status int\n#define Bool int\n"
        macros = "#include <windows.h>\n" + MIN_AND_MAX + QT + xlib
        self.assert_untouched(MINGW, [*CXX, "-DSINEW_SHARED"], macros, EVERYTHING)
        self.assert_untouched(MINGW, C, "#include <windows.h>\n" + QT, C_API)


class Exported(Case):
    def test_every_class_can_be_exported_by_microsofts_rules(self):
        """There, an exported class gets all its implicit members, used or not. Only the rules are Microsoft's."""
        resources = subprocess.check_output(["clang++-16", "-print-resource-dir"], text=True).strip()
        folders = [f"{resources}/../../../include/c++/v1", f"{resources}/include", "/usr/i686-linux-gnu/include"]
        options = ["--target=i686-pc-windows-msvc", "-fno-ms-compatibility", "-fno-delayed-template-parsing", "-msse2",
                   "-fgnuc-version=4.2.1", "-U_MSC_VER", "-U_WIN32", "-U_M_IX86", "-U_M_IX86_FP", "-D__linux__",
                   "-D_GNU_SOURCE", "-D_LIBCPP_OBJECT_FORMAT_COFF", "-nostdinc", *(f"-isystem{at}" for at in folders),
                   "-DSINEW_EXPORT_H", "-DSINEW_API=__declspec(dllexport)", "-Wno-language-extension-token"]
        check("clang++-16", CXX + options, EVERYTHING.replace(C_API, ""))


class AfterQtAndXlib(Case):
    def test_no_macro_changes_a_header_and_the_host_keeps_them_all(self):
        self.assert_untouched("g++", CXX, XLIB + QT + ENGINES, EVERYTHING)
        self.assert_untouched("gcc", C, XLIB + QT, C_API)
        compile_text("g++", [*CXX, "-E"], XLIB + QT + EVERYTHING + KEPT)


class Precompiled(Case):
    def test_a_precompiled_header_brings_no_warning_from_eigen(self):
        with tempfile.TemporaryDirectory() as folder:
            header = Path(folder, "all.hpp")
            header.write_text(EVERYTHING)
            options = ["-std=c++20", "-O2"]
            subprocess.run(["g++", *options, *FLAGS, header], check=True)
            header.write_text("#error the precompiled header was passed over\n")
            use = "float f(const Eigen::Matrix4f& a) { return (a * a).inverse().sum(); }\n"
            check("g++", ["-xc++", *options, "-include", str(header)], use)


if __name__ == "__main__":
    unittest.main()
