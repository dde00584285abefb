"""Gives the checks of includes and of Python small projects, with faults and without. It needs cmake/ on PYTHONPATH."""

import shutil
import tempfile
import unittest
from pathlib import Path

from lint_includes import check_includes
from lint_python import UNCHECKED, check_python

UNTYPED = "def double(value):\n    return 2 * value\n"


class Project(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)

    def write(self, name: str, text: str) -> Path:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file


class Includes(Project):
    def passes(self, name: str, header: str) -> bool:
        return check_includes(self.root, [self.write(name, f"#include {header}\n")])

    def test_a_library_may_include_itself_and_those_beneath_it(self) -> None:
        for header in ("<sinew/core/math.hpp>", "<core/base/memory.hpp>", '"blend/job.hpp"', '"../x.hpp"', "<span>"):
            self.assertTrue(self.passes("mixer/src/blend/a.cpp", header), header)
        self.assertTrue(self.passes("tools/cli/a.cpp", "<sinew/sinew.hpp>"))

    def test_a_library_may_not_include_one_above_or_beside_it(self) -> None:
        for header in ("<sinew/instance/model.hpp>", "<physique/skin.hpp>", "<sinew/io/load.hpp>", "<sinew/sinew.hpp>"):
            self.assertFalse(self.passes("mixer/src/a.cpp", header), header)

    def test_nothing_may_include_the_private_sources_of_another(self) -> None:
        for name in ("mixer/src/a.cpp", "tools/cli/a.cpp"):
            for header in ('"../../core/src/x.hpp"', "<../src/x.hpp>", '"core/src/x.hpp"'):
                self.assertFalse(self.passes(name, header), header)


@unittest.skipUnless(shutil.which("flake8") and shutil.which("mypy"), "./run test installs flake8 and mypy")
class Python(Project):
    def passes(self, name: str, text: str, unchecked: str = "") -> bool:
        self.write(UNCHECKED, unchecked)
        return check_python(self.root, [self.write(name, text)], self.root / "cache")

    def test_lines_may_have_120_columns_in_tests_too(self) -> None:
        self.assertTrue(self.passes("tests/a.py", f'a = "{"x" * 114}"\n'))
        self.assertFalse(self.passes("tests/a.py", f'a = "{"x" * 115}"\n'))

    def test_types_are_needed_only_outside_tests(self) -> None:
        self.assertTrue(self.passes("tests/a.py", UNTYPED))
        self.assertFalse(self.passes("tools/a.py", UNTYPED))

    def test_listed_files_are_left_out_and_must_exist(self) -> None:
        self.assertTrue(self.passes("tools/a.py", "import os\n" + UNTYPED, unchecked="tools/a.py\n"))
        self.assertFalse(self.passes("tests/a.py", "", unchecked="tools/gone.py\n"))


if __name__ == "__main__":
    unittest.main()
