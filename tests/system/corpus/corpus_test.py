"""Runs the checker that lies beside the third-party models: corpus_test.py ASSETS SINEW ARGUMENT..."""

import os
import subprocess
import sys
from pathlib import Path

SKIPPED = 77


def main() -> int:
    assets = Path(os.environ.get("SINEW_ASSETS_DIR", sys.argv[1])).resolve()
    checker = assets.parent / "bin" / "check-corpus"
    if assets.is_dir() and checker.is_file():
        return subprocess.run([sys.executable, checker, *sys.argv[2:]], check=False).returncode
    print(f"This test needs the third-party models in {assets} and their checker {checker}; set SINEW_ASSETS_DIR.")
    return 1 if os.environ.get("CI") == "true" else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
