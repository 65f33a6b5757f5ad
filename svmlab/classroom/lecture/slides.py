"""Divide a notebook into named slides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_STARTS = "slide", "subslide"
_NUMBERED = re.compile(r"\$\$.*\\tag\{([\d.]+)\}\s*\$\$", flags=re.S)


@dataclass(eq=False)
class Lesson:
    """A notebook, and the file that it came from."""

    path: Path
    notebook: Any

    def place(self, index: int) -> str:
        """Name one of its cells, for a message."""
        return f"{self.path.name}, cell {index + 1}"


@dataclass(frozen=True)
class Piece:
    """A cell, or else Markdown that only the audience sees. It appears at key press `step`."""

    index: int
    step: int
    text: str | None = None


@dataclass
class Slide:
    """What the audience sees, and which cells are its notes. `cells` has the hidden ones too."""

    lesson: Lesson
    section: str
    is_subslide: bool
    pieces: list[Piece] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)

    @property
    def title(self) -> str:
        """The heading that it starts with, or ""."""
        return _heading(self._texts[0])

    @property
    def names(self) -> list[str]:
        """What a plan may call it: its title, or a label such as "Question 2" that opens a cell."""
        if self.section == "Title" and _heading(self._texts[0], deepest=1):
            return ["Title"]
        labels = (re.match(r"\*\*(Question \d+|Exercise \d+|On paper)", t) for t in self._texts)
        return [*filter(None, [self.title]), *(label[1] for label in labels if label)]

    @property
    def _texts(self) -> list[str]:
        cells = self.lesson.notebook.cells
        return [piece.text or _prose(cells[piece.index]) for piece in self.pieces]


def unnumbered(name: str) -> str:
    """Return a heading without its number, which changes when a section is added before it."""
    return re.sub(r"^\d+\.[\d.]*\s+", "", " ".join(name.split()))


def slides_of(lesson: Lesson) -> list[Slide]:
    """Follow the cells' slide types. A notebook that marks no slides is split at its headings."""
    slides: list[Slide] = []
    section, step = "", 0
    waiting: list[tuple[int, str]] = []  # Notes that open a section belong to its first slide.

    def file_waiting() -> None:
        slides[-1].cells += [index for index, _ in waiting]
        slides[-1].notes += [index for index, kind in waiting if kind == "notes"]
        waiting.clear()

    openings = [_heading(_prose(cell), deepest=2) for cell in lesson.notebook.cells]
    titles = [k for k, cell in enumerate(lesson.notebook.cells) if _heading(_prose(cell), 1)]
    if len(titles) == 1:  # One of the lesson's sections may have the same words.
        openings[titles[0]] = "Title"
    for index, kind, text in _parts(lesson.notebook):
        section = openings[index] or section
        if kind in ("notes", "skip"):
            waiting.append((index, kind))
            if slides and slides[-1].section == section:
                file_waiting()
            continue
        if kind in _STARTS or not slides:
            slides.append(Slide(lesson, section, kind == "subslide"))
        step = 0 if kind in _STARTS else step + (kind == "fragment")
        slides[-1].pieces.append(Piece(index, step, text))
        waiting += [(index, kind)] * (text is None)
        file_waiting()
    if slides:
        file_waiting()
    return slides


def _parts(notebook: Any) -> Iterator[tuple[int, str, str | None]]:
    """Yield each cell's index and slide type, after the same for each of its `slides` texts."""
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") or "-" for cell in notebook.cells]
    marked, equations = bool(set(_STARTS) & set(kinds)), _equations(notebook)
    for index, (cell, kind) in enumerate(zip(notebook.cells, kinds, strict=True)):
        if not marked and kind == "-" and _heading(_prose(cell)):
            kind = "slide"
        texts = [] if kind == "skip" else cell.metadata.get("slides", [])
        for text in map(str, texts if isinstance(texts, list) else [texts]):
            starts = "subslide" if text.startswith("###") else "slide"
            yield index, starts if text[:1] == "#" else "fragment", _with_equations(text, equations)
            kind = "-" if text[:1] == "#" and kind in _STARTS else kind
        if cell.source.strip() and cell.cell_type != "raw":
            yield index, kind, None


def _prose(cell: Any) -> str:
    return str(cell.source) if cell.cell_type == "markdown" else ""


def _heading(text: str, deepest: int = 6) -> str:
    found = re.match(rf"\s*#{{1,{deepest}}} +(.*)", text)
    return unnumbered(found[1]) if found else ""


def _equations(notebook: Any) -> dict[str, str]:
    """Return each displayed equation that ends in a `\\tag`, by its number."""
    prose = map(_prose, notebook.cells)
    displays = (shown for text in prose for shown in re.findall(r"\$\$.*?\$\$", text, flags=re.S))
    return {found[1]: found[0] for found in map(_NUMBERED.fullmatch, displays) if found}


def _with_equations(text: str, equations: dict[str, str]) -> str:
    """Replace a line that is only a number, such as (3.2), by that equation of the text."""
    return re.sub(r"^\(([\d.]+)\)$", lambda line: equations.get(line[1], line[0]), text, flags=re.M)
