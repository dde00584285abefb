"""Checks that the manual's links lead to files and headings, and that the README lists every page: links_test.py ROOT"""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop(1))
PAGES = sorted(ROOT.glob("docs/*.md"))


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


class Links(unittest.TestCase):
    def test_each_leads_somewhere(self) -> None:
        for page in [*ROOT.glob("*.md"), *ROOT.glob("examples/*/*.md"), *PAGES]:
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings])

    def test_the_readme_lists_every_page(self) -> None:
        self.assertEqual([page.name for page in PAGES if f"(docs/{page.name})" not in prose_of(ROOT / "README.md")], [])


if __name__ == "__main__":
    unittest.main()
