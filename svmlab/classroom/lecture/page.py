"""The body of a lecture's page: a deck, or a text to read."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby

from svmlab.classroom.lecture import markup
from svmlab.classroom.lecture.plan import Lecture
from svmlab.classroom.lecture.slides import Lesson, Slide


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
