"""Checks Python files with flake8, and those outside tests/ with mypy too."""

import subprocess
from pathlib import Path

COLUMNS = 120
UNCHECKED = "cmake/unchecked_python.txt"


def check_python(root: Path, files: list[Path], cache: Path) -> bool:
    """Prints the findings, and tells whether there were none. `cache` is a folder that mypy may write to."""
    lines = (root / UNCHECKED).read_text(encoding="utf-8").splitlines()
    unchecked = {root / line for line in lines if not line.startswith("#")}
    missing = sorted(file for file in unchecked if not file.is_file())
    for file in missing:
        print(f"{root / UNCHECKED}: {file.relative_to(root)} does not exist", flush=True)

    checked = [file for file in files if file not in unchecked]
    typed = [file for file in checked if not file.is_relative_to(root / "tests")]
    commands = [["flake8", "--isolated", f"--max-line-length={COLUMNS}", *map(str, checked)]] if checked else []
    # One run for each folder, since scripts in different folders may have the same name.
    for folder in sorted({file.parent for file in typed}):
        options = ["--strict", "--follow-imports=silent", "--no-error-summary", f"--cache-dir={cache}"]
        commands.append(["mypy", *options, *(str(file) for file in typed if file.parent == folder)])
    return all([subprocess.run(command, check=False).returncode == 0 for command in commands]) and not missing
