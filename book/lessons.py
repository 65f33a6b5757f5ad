"""Turn a notebook into a chapter: described pictures, recorded figures, and folded code."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from headings import give_one_title
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_output

from svmlab._support.notebook_formats import WIDGET_VIEW
from svmlab.classroom import complain
from svmlab.classroom.cell_metadata import has_tag
from svmlab.classroom.lecture.figures import player
from svmlab.classroom.lecture.media import stored_as_url
from svmlab.exercises.feedback import catalogue, solution_source

# An equation's number is moved out of its TeX, to stand beside it. Sphinx wraps a formula of
# several lines in `split`, which takes no \tag, and a formula with a \tag cannot shrink on a phone.
_TAGGED = re.compile(r"\$\$([^$]*)\\tag\{([\d.]+)\}\s*\$\$")
_NUMBERED = r'<div class="numbered">\n\n$$\1\n$$\n\n<div class="number">(\2)</div></div>'

# Sphinx cannot show a Markdown picture whose address is a data: URL, so it becomes an <img>.
_INLINE_PICTURE = re.compile(r"!\[([^\n]*?)\]\((data:image/[^)\s]*)[^)]*\)")
# Sphinx follows Markdown's links to other notebooks, but not HTML's.
_HTML_LINK = re.compile(r"""(<a\s[^>]*href=["'][^"':]*)\.ipynb""")
# In a link to a heading, Jupyter keeps the capitals and the punctuation, and Sphinx does not.
_LINK_TO_HEADING = re.compile(r"(\]\((?:[^():\s]*\.ipynb)?#)([^()\s]+)(?=\))")
_FUNCTION = re.compile(r"^def (\w+)", flags=re.MULTILINE)
_NEW_TERMS = re.compile(r"^\*\*New terms:\*\* (.*?)\.?$", flags=re.MULTILINE)
_METADATA = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}


@dataclass(frozen=True)
class Chapter:
    """Where a notebook goes in the book.

    Attributes
    ----------
    source : the folder that Sphinx reads.
    name : the notebook's name in its edition, such as "week2/lab.ipynb".
    position : its place among the edition's notebooks.
    static : the site's folder for recordings.
    """

    source: Path
    name: str
    position: int
    static: Path

    @property
    def path(self) -> Path:
        """The file that Sphinx reads."""
        return self.source / "notebooks" / self.name

    @property
    def static_url(self) -> str:
        """The address of the recordings' folder, from this chapter's page."""
        depth = len(Path("notebooks", self.name).parent.parts)
        return "../" * depth + self.static.name

    def name_for(self, cell: NotebookNode) -> str:
        """Return a name for a cell's recording."""
        # The id alone is not enough, because a copy of a notebook has the same ids.
        return f"{self.position:02}-{cell.id}"


def is_exercise(cell: NotebookNode) -> bool:
    """Whether a cell is an exercise's stub."""
    return cell.cell_type == "code" and has_tag(cell, "exercise")


def solution_of(exercise: NotebookNode) -> str:
    """Return the function that an exercise's cell asks for, or "" if the exercise is not ours."""
    for name in _FUNCTION.findall(exercise.source):
        if name in catalogue() and f"check({name})" in exercise.source:
            return solution_source(name)
    return ""


def make_chapter(notebook: NotebookNode, chapter: Chapter, recorded: set[str]) -> None:
    """Change the notebook in place. `recorded` has the ids of the cells that have recordings."""
    notebook.metadata = from_dict(_METADATA)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if is_exercise(cell):
            cell.outputs = []
            cells += _folded_solution(cell)
        elif cell.cell_type == "code":
            if cell.id in recorded:
                _show_recording(cell, chapter)
            _drop_widgets(cell, chapter)
            _describe_picture(cell)
            cells += _extract_markdown_outputs(cell)
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.setdefault("tags", []).append("hide-input")
    notebook.cells = cells

    give_one_title(notebook, chapter.path)
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    _index_new_terms(prose)
    for cell in prose:
        cell.source = _TAGGED.sub(_NUMBERED, cell.source)
        cell.source = _HTML_LINK.sub(r"\1.html", cell.source)
        cell.source = _LINK_TO_HEADING.sub(_with_sphinx_anchor, cell.source)
        _embed_pictures(cell)


def _with_sphinx_anchor(link: re.Match[str]) -> str:
    start, anchor = link.groups()
    return start + default_slugify(unquote(anchor))


def _index_new_terms(prose: list[NotebookNode]) -> None:
    """Make a search for a chapter's new term lead first to where it is defined, in bold."""
    for summary in prose:
        for listed in _NEW_TERMS.findall(summary.source):
            for term in listed.split(", "):
                _add_index_entry(term, _cell_defining(term, prose) or summary)


def _cell_defining(term: str, prose: list[NotebookNode]) -> NotebookNode | None:
    for cell in prose:
        if f"**{term.lower()}" in cell.source.lower():
            return cell
    return None


def _add_index_entry(term: str, cell: NotebookNode) -> None:
    entry = f"```{{index}} ! {term}\n```"
    if cell.source.startswith("#"):  # The entry belongs below the heading.
        cell.source = cell.source.replace("\n", f"\n\n{entry}\n", 1)
    else:
        cell.source = f"{entry}\n\n{cell.source}"


def _embed_pictures(cell: NotebookNode) -> None:
    """Put each of a cell's attached pictures into its text, as an <img> with a data: URL."""
    for name, picture in cell.pop("attachments", {}).items():
        mime = next(iter(picture))
        url = stored_as_url(mime, picture[mime])
        for spelling in name, quote(name):
            cell.source = cell.source.replace(f"attachment:{spelling}", url)
    cell.source = _INLINE_PICTURE.sub(_picture_as_html, cell.source)


def _picture_as_html(found: re.Match[str]) -> str:
    alt, url = found.groups()
    # Alone on its line, an <img> would stop the lines below it from being read as Markdown.
    return f'<span><img alt="{escape(alt)}" src="{url}"></span>'


def _extract_markdown_outputs(cell: NotebookNode) -> list[NotebookNode]:
    """Turn a cell's Markdown outputs into cells, in which formulas and tables are typeset."""
    taken = [output for output in cell.outputs if "text/markdown" in output.get("data", {})]
    cell.outputs = [output for output in cell.outputs if output not in taken]
    return [new_markdown_cell(output.data["text/markdown"]) for output in taken]


def _folded_solution(exercise: NotebookNode) -> list[NotebookNode]:
    solution = solution_of(exercise)
    if not solution:
        return []
    code = f"```python\n{solution}\n```"
    fold = f'<details class="solution"><summary><b>Solution</b></summary>\n\n{code}\n\n</details>'
    return [new_markdown_cell(fold)]


def _show_recording(cell: NotebookNode, chapter: Chapter) -> None:
    name = chapter.name_for(cell)
    address = f"{chapter.static_url}/{name}"
    alt = cell.outputs[-1].data["text/plain"]
    html = player(name, f"{address}.js", f"{address}.png", alt)
    cell.outputs[-1] = new_output("display_data", {"text/html": html})


def _drop_widgets(cell: NotebookNode, chapter: Chapter) -> None:
    """Leave a widget's picture in its place, or else a note."""
    for output in cell.outputs:
        was_widget = output.get("data", {}).pop(WIDGET_VIEW, None)
        if was_widget and "image/png" not in output.data:
            output.data["text/plain"] = "This widget shows only in the notebook."
            complain(f"{chapter.name} has a widget that the book cannot show.")


def _describe_picture(cell: NotebookNode) -> None:
    """Move a still picture's alt text to where myst-nb looks for it."""
    for output in cell.outputs:
        picture = output.get("metadata", {}).pop("image/png", {})
        if "alt" in picture:
            cell.metadata["mystnb"] = {"image": {"alt": picture["alt"]}}
