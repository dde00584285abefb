"""The tests of `./run test --all` are seldom run. This checks that what their scripts name is still there."""

import json
import re
import unittest

from projects import BUILD, SOURCE, run

FOLDER = SOURCE / "tests/system/packaging"
NAMES = ("platforms_test.py", "ports_test.py", "packaging_test.py", "projects.py")
SCRIPTS = "".join((FOLDER / name).read_text() for name in NAMES)


class Names(unittest.TestCase):
    def found(self, pattern: str) -> list:
        matches = re.findall(pattern, SCRIPTS)
        self.assertTrue(matches, f"the scripts have nothing like {pattern}")
        return matches

    def cases(self, program: str, pattern: str = "*") -> list[str]:
        names, suite = [], ""
        for line in run(BUILD / "bin" / program, "--gtest_list_tests", f"--gtest_filter={pattern}").splitlines():
            if line.startswith(" "):
                names.append(suite + line.split()[0])
            elif line:
                suite = line.split()[0]
        return names

    def test_paths_in_the_checkout_exist(self) -> None:
        for path in self.found(r'(?:SOURCE / "|\{SOURCE\}/|checkout / "(?!build))([\w./]+)'):
            self.assertTrue((SOURCE / path).exists(), path)

    def test_programs_and_archives_are_built(self) -> None:
        for path in self.found(r'(?:BUILD|build) / "(bin/\w+|[\w/]+\.a)"'):
            self.assertTrue((BUILD / path).is_file(), path)

    def test_presets_and_options_exist(self) -> None:
        presets = json.loads((SOURCE / "CMakePresets.json").read_text())["configurePresets"]
        for name in self.found(r'(?:check_preset|build_preset|build_port)\("(\w+)"'):
            self.assertIn(name, [preset["name"] for preset in presets])
        declared = (BUILD / "CMakeCache.txt").read_text() + (FOLDER / "consumer/CMakeLists.txt").read_text()
        declared += json.dumps(presets)
        for option in self.found(r"-D(SINEW_\w+)="):
            self.assertTrue(re.search(rf"\b{option}\b", declared), option)

    def test_filters_select_tests(self) -> None:
        for program, patterns in self.found(r'"bin/(\w+)", "--gtest_filter=([^"]+)"'):
            for pattern in patterns.split(":"):
                self.assertTrue(self.cases(program, pattern), f"{program} has no {pattern}")
        for program, patterns, count in self.found(r'"bin/(\w+)", "--gtest_filter=([^"]+)"\)\n.*PASSED  \] (\d+)'):
            self.assertEqual(len(self.cases(program, patterns)), int(count), patterns)

    def test_the_programs_built_for_tsan_hold_the_threaded_tests(self) -> None:
        [programs] = self.found(r'sinew_\{name\}_tests" for name in \(([^)]+)\)')
        cases = "\n".join(case for name in re.findall(r"\w+", programs) for case in self.cases(f"sinew_{name}_tests"))
        [threaded] = self.found(r'THREADED = r"(.+)"')
        for pattern in threaded.split("|"):
            self.assertTrue(re.search(pattern, cases), pattern)


if __name__ == "__main__":
    unittest.main()
