"""Gather the committed lessons and docs, and build them into a static site in build/book."""

import shutil
import sys
from pathlib import Path

import nbformat
from lessons import for_reading
from sphinx.cmd.build import build_main

from svmlab import course

HERE = Path(__file__).parent
ROOT = HERE.parent
SOURCE, SITE = ROOT / "build" / "book-source", ROOT / "build" / "book"
CREDITS = Path("svmlab/datasets/data/README.md")


def gather() -> None:
    """Copy the pages to the places that they have in the repository, so that their links hold."""
    shutil.copytree(HERE / "pages", SOURCE)
    shutil.copytree(ROOT / "docs", SOURCE / "docs")
    for folder in CREDITS.parent, "notebooks":
        (SOURCE / folder).mkdir(parents=True)
    shutil.copy(ROOT / CREDITS, SOURCE / CREDITS)
    for lesson in course.lessons():
        stored = nbformat.read(lesson, as_version=4)
        notebook = for_reading(stored, int(lesson.name[:2]), SOURCE / "notebooks")
        nbformat.write(notebook, SOURCE / "notebooks" / lesson.name)


if __name__ == "__main__":
    for old in SOURCE, SITE:
        shutil.rmtree(old, ignore_errors=True)
    gather()
    options = ["-q", "-W", "--keep-going", "-c", HERE, "-d", SOURCE / ".doctrees", SOURCE, SITE]
    if build_main(list(map(str, options))):
        sys.exit("The book has the faults above.")
    print(f"Open {SITE / 'index.html'}")
