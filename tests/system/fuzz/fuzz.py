#!/usr/bin/env python3
"""Runs each fuzz target for a while, and prints a table. What they find is kept beside the build, in fuzz/."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def fuzz(program: Path, target: str, seconds: int) -> bool:
    folder = program.parent.parent / "fuzz" / target
    corpus, log = folder / "corpus", folder / "log"
    corpus.mkdir(parents=True, exist_ok=True)
    command = [str(program), f"--target={target}", f"--seeds={corpus}", str(corpus), f"-artifact_prefix={folder}/"]
    command += [f"-max_total_time={seconds}", "-timeout=10", "-malloc_limit_mb=128", "-print_final_stats=1"]
    with log.open("wb") as output:
        clean = subprocess.run(command, stdout=output, stderr=output).returncode == 0
    text = log.read_text(errors="replace")
    runs = int(re.findall(r"executed_units: (\d+)", text)[-1]) if "executed_units" in text else 0
    edges = int(re.findall(r" cov: (\d+)", text)[-1]) if " cov: " in text else 0
    print(f"{target:18} {runs:>11,} {edges:>7,}  {'none' if clean else f'see {log}'}", flush=True)
    return clean


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--jobs", type=int, default=1, help="how many targets run at once")
    parser.add_argument("--seconds", type=int, default=300, help="for each target (default: 300)")
    parser.add_argument("targets", nargs="*", help="default: all")
    options = parser.parse_args()
    known = subprocess.run([options.program, "--list"], capture_output=True, text=True, check=True).stdout.split()
    if unknown := set(options.targets) - set(known):
        parser.error(f"no target {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    print(f"{'target':18} {'executions':>11} {'edges':>7}  faults", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        clean = list(pool.map(lambda target: fuzz(options.program, target, options.seconds), options.targets or known))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
