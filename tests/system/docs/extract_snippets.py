"""Writes the C and C++ blocks of Markdown pages as one source file: extract_snippets.py OUT.cpp PAGE...

A page's blocks become nested scopes of one function, so each sees those before it, and then what context.hpp declares.
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
MAIN_BODY = re.compile(r"int main\(.*?^(?=})", re.MULTILINE | re.DOTALL)


def code_of(page: Path, number: int, includes: set[str]) -> str:
    text = page.read_text(encoding="utf-8")
    programs, scopes = "", []
    for block in re.finditer(r"^```(?:cpp|c)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        includes.update(INCLUDE.findall(block[1]))
        line = text.count("\n", 0, block.start(1)) + 1
        code = f'#line {line} "{page.as_posix()}"\n{INCLUDE.sub("", block[1])}'
        if "int main(" in code:
            # Inside a namespace, main() loses its implicit return.
            code = MAIN_BODY.sub(r"\g<0>return 0;", code)
            programs += f"namespace line{line} {{\n{code}}}\n"
        else:
            scopes.append("{\n" + code)
    return f"namespace manual::page{number} {{\n{programs}void snippets() {{\n{''.join(scopes)}{'}' * len(scopes)}}}\n}}\n"


def main(out: str, *pages: str) -> None:
    includes = {'#include "context.hpp"'}
    code = "".join(code_of(Path(page), number, includes) for number, page in enumerate(pages))
    Path(out).write_text("\n".join(sorted(includes)) + "\n" + code, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
