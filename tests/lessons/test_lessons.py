"""The committed form of the lessons. nbval checks their outputs."""

import re

import nbformat
import pytest

from svmlab._support import course

pytestmark = pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def outputs(path):
    return [output for cell in read(path).cells for output in cell.get("outputs", [])]


def test_stored_clean_and_small(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert path.stat().st_size < 1e6
    assert "widget-view" not in path.read_text(encoding="utf-8")
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert not [o for o in outputs(path) if o.get("name") == "stderr" or "ename" in o]
    assert not [
        cell for cell in notebook.cells if "nbval" in f"{cell.source}{cell.metadata}".lower()
    ]


def test_every_cell_has_a_slide_type(path):
    kinds = {cell.metadata.slideshow.slide_type for cell in read(path).cells}
    assert {"slide", "notes"} <= kinds <= {"slide", "subslide", "fragment", "-", "notes", "skip"}


def test_every_slide_starts_with_a_heading(path):
    starts = [c for c in read(path).cells if "slide" in c.metadata.slideshow.slide_type]
    openings = [cell.metadata.get("slides", [cell.source])[0] for cell in starts]
    assert [text for text in openings if not text.startswith("#")] == []


def test_every_figure_is_described_and_shows_on_a_static_page(path):
    pictures = [o for o in outputs(path) if "image/png" in o.get("data", {})]
    descriptions = [picture.metadata["image/png"]["alt"] for picture in pictures]
    live = [text.startswith("Live figure.") for text in descriptions]
    assert any(live)
    assert live == ["svmlab_live" in picture.metadata for picture in pictures]
    assert {kind for picture in pictures for kind in picture.data} == {"image/png", "text/plain"}
    for cell in read(path).cells:
        assert set(cell.get("attachments", {})) == set(
            re.findall(r"attachment:(.*?)\)", cell.source)
        )


def test_links_go_to_sibling_lessons(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\((\S+?)\)", prose)) - {"attachment:answer.png"}
    assert links <= {lesson.name for lesson in course.notebooks()}
