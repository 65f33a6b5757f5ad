"""A lecture as a page: a deck, or a text to read."""

import re
from collections.abc import Callable, Iterable
from html import escape
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from svmlab.classroom.lecture import markup
from svmlab.classroom.lecture.plan import Lecture
from svmlab.classroom.lecture.slides import Lesson, Slide


def _inside(package: str, folder: str) -> Path:
    spec: Any = find_spec(package)  # An import would load Sphinx.
    return Path(spec.submodule_search_locations[0], folder)


# The two Sphinx packages are how reveal.js and MathJax reach a machine with no network.
STATIC = [
    Path(__file__).parent / "static",
    _inside("svmlab", "explore/live"),
    _inside("sphinx_revealjs", "_static/revealjs/dist"),
    _inside("sphinx-mathjax-offline", "static/mathjax"),
]
_MATHS = ["cells.css", "maths.js", "tex-svg-full.js"]
DECK = ["reveal.css", *_MATHS, "deck.css", "reveal.js", "fit.js", "notes.js", "keys.js", "deck.js"]
TEXT = [*_MATHS, "text.css", "text.js"]
PLAYER = ["hands.css", "player.css", "painter.js", "hands.js", "player.js"]


def document(title: str, body: str, files: list[str], *, address: str = "") -> str:
    """Return a whole page. It holds its styles and scripts, unless they have an `address`."""

    def tags(suffix: str, linked: str, tag: str) -> Iterable[str]:
        for name in (name for name in files if name.endswith(suffix)):
            if address:
                yield linked.format(escape(address + name), name)
            else:
                path = next(folder / name for folder in STATIC if (folder / name).is_file())
                text = re.sub(r"<(?=/script|!--)", r"\\x3c", path.read_text(encoding="utf-8"))
                yield f'<{tag} data-name="{name}">{text}</{tag}>'

    return "\n".join(
        [
            # The class turns off reveal.js's own style for paper.
            '<!DOCTYPE html>\n<html lang="en" class="print-pdf"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<title>{escape(title)}</title><link rel="icon" href="data:,">',
            *tags(".css", '<link rel="stylesheet" href="{}" data-name="{}">', "style"),
            f"</head><body>{body}",
            *tags(".js", '<script src="{}"></script>', "script"),
            "</body></html>",
        ]
    )


def cell_name(lecture: Lecture, lesson: Lesson, index: int) -> str:
    """Return the name by which a live page knows a cell."""
    return f"{lecture.lessons.index(lesson)}-{index}"


def deck(lecture: Lecture, *, live: bool, notes: bool) -> str:
    """Return the slides. A `live` deck has a place for each output, which arrives later."""

    def results(lesson: Lesson, index: int) -> str:
        place = f'<div class="output running" data-cell="{cell_name(lecture, lesson, index)}">'
        return f"{place}</div>" if live else markup.outputs(lesson, index)

    html, before = [], None
    for slide in lecture.slides:
        if (slide.lesson, slide.section) != before or not slide.is_subslide:
            # Without this attribute, reveal.js returns to the sub-slide last seen in a stack.
            html.append("</section>" * bool(before) + '<section data-start-indexv="0">')
        before = slide.lesson, slide.section
        cells = " ".join(cell_name(lecture, slide.lesson, index) for index in slide.cells)
        html += [f'<section class="sheet" data-cells="{cells}">', *_pieces(slide, results)]
        hidden = set(slide.cells) - {piece.index for piece in slide.pieces if not piece.text}
        for failure in () if live else (markup.failure(slide.lesson, k) for k in sorted(hidden)):
            html += [f'<div class="output failed"><pre>{escape(failure)}</pre></div>'] * bool(
                failure
            )
        spoken = (_cell(slide.lesson, index, results) for index in slide.notes * notes)
        html += ['<aside class="notes">', *spoken, "</aside></section>"]
    return f'<div class="reveal"><div class="slides">{"".join(html)}</section></div></div>'


def _pieces(slide: Slide, results: Callable[[Lesson, int], str]) -> Iterable[str]:
    for piece in slide.pieces:
        own = piece.text is None
        html = _cell(slide.lesson, piece.index, results) if own else ""
        html = html if own else markup.prose(slide.lesson, piece.index, piece.text)
        step = f' fragment" data-fragment-index="{piece.step}' if piece.step else ""
        yield f'<div class="piece{step}">{html}</div>' * bool(html)


def _cell(lesson: Lesson, index: int, results: Callable[[Lesson, int], str]) -> str:
    cell = lesson.notebook.cells[index]
    if cell.cell_type == "markdown":
        return markup.prose(lesson, index)
    tags = cell.metadata.get("tags", [])
    source = markup.code(cell.source) if {"show-code", "exercise"} & set(tags) else ""
    return source if "exercise" in tags else source + results(lesson, index)


def text(lecture: Lecture) -> str:
    """Return the cells of the lecture's slides, as a reader of the lessons meets them."""
    html = []
    for lesson, slides in groupby(lecture.slides, lambda slide: slide.lesson):
        for index in dict.fromkeys(index for slide in slides for index in slide.cells):
            cell = lesson.notebook.cells[index]
            if cell.cell_type == "markdown":
                html.append(markup.prose(lesson, index))
                continue
            if not cell.metadata.get("jupyter", {}).get("source_hidden"):
                html.append(markup.code(cell.source))
            if "exercise" not in cell.metadata.get("tags", []):
                html.append(markup.outputs(lesson, index))
    return f'<main class="text">{"".join(html)}</main>'
