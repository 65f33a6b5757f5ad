"""Cells and their outputs as HTML that needs no other file."""

import base64
import json
import mimetypes
from html import escape
from typing import Any
from urllib.parse import unquote

import pygments
from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.ansi import ansi2html
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from svmlab.classroom import complain
from svmlab.classroom.lecture.slides import Lesson

WIDGET = "application/vnd.jupyter.widget-view+json"
_PICTURES = "image/svg+xml", "image/png", "image/jpeg", "image/gif"
_MEDIA = "image/", "video/", "audio/"


class _Renderer(IPythonRenderer):
    image = HTMLRenderer.image  # `_embedded` finds the pictures, however they are named.


_markdown = MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True))


def markdown(text: str) -> str:
    """Return Markdown as HTML, with its TeX left for MathJax."""
    return str(_markdown.render(text))


def prose(lesson: Lesson, index: int, text: str | None = None) -> str:
    """Return a Markdown cell, or other text that belongs to the cell."""
    html = markdown(lesson.notebook.cells[index].source if text is None else text)
    return f'<div class="prose">{_embedded(html, lesson, index)}</div>'


def code(source: str) -> str:
    """Return Python, in colour."""
    lines = pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<div class="code"><pre>{lines}</pre></div>'


def outputs(lesson: Lesson, index: int, *, live: bool = False) -> str:
    """Return a cell's outputs. In a `live` page, widgets are left for its script to draw."""
    blocks = []
    for output in lesson.notebook.cells[index].outputs:
        data = output.get("data", {})
        if output["output_type"] == "stream":
            kind, html = "", f"<pre>{ansi2html(output['text'])}</pre>"
        elif output["output_type"] == "error":
            kind, html = "failed", f"<pre>{ansi2html(_end_of(output))}</pre>"
        elif live and any(mime.startswith("application/") for mime in data):
            bundle = {"data": {WIDGET: data[WIDGET]} if WIDGET in data else data, "trusted": True}
            bundle["metadata"] = output["metadata"]
            kind, html = "", f'<template data-bundle="{escape(json.dumps(bundle))}"></template>'
        else:
            kind, html = _displayed(data, output.get("metadata", {}), lesson, index)
        blocks.append(f'<div class="output {kind}">{html}</div>')
    return "".join(blocks)


def failure(lesson: Lesson, index: int) -> str:
    """Return one line about a cell's error, or "" if it had none."""
    errors = (o for o in lesson.notebook.cells[index].get("outputs", []) if "ename" in o)
    return "".join(f"{lesson.place(index)} failed with {e['ename']}: {e['evalue']}" for e in errors)


def _end_of(error: Any) -> str:
    """Return as much of a traceback as a slide holds: the notebook's line, and the message."""
    *frames, message = error["traceback"] or [f"{error['ename']}: {error['evalue']}"]
    own = [frame for frame in frames if frame.startswith("Cell ")] or frames
    return "\n".join([*"".join(own[-1:]).strip().splitlines()[:8], message])


def _displayed(data: Any, metadata: Any, lesson: Lesson, index: int) -> tuple[str, str]:
    if "text/html" in data:
        return "mathjax_ignore", _embedded(data["text/html"], lesson, index)
    if "text/markdown" in data:
        return "", prose(lesson, index, data["text/markdown"])
    if "text/latex" in data:
        return "", escape(data["text/latex"])
    for mime in filter(data.__contains__, _PICTURES):
        alt = metadata.get(mime, {}).get("alt", "")
        return "picture", f'<img src="{_data_url(mime, data[mime])}" alt="{escape(alt)}">'
    return "", f"<pre>{ansi2html(data.get('text/plain', ''))}</pre>"


def _data_url(mime: str, content: str | bytes) -> str:
    if isinstance(content, str):  # As a notebook keeps it: in base 64, unless it is SVG's text.
        content = content.encode() if content.lstrip()[:1] == "<" else base64.b64decode(content)
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"


def _embedded(html: str, lesson: Lesson, index: int) -> str:
    """Put the pictures that the HTML names inside it, so that no folder need be served."""
    soup = BeautifulSoup(html, "html.parser")  # It also closes a tag that was left open.
    for link in soup.select("a[href]:not([href*=':'])"):
        link.unwrap()  # Another file, which is not there to be opened.
    for tag in soup.select(":is(img, video, audio, source)[src]:not([src^='data:'])"):
        name = unquote(str(tag["src"]))
        if name.startswith(("http:", "https:", "//")):
            complain(f"{lesson.place(index)}: {name} will need a network.")
            continue
        try:
            tag["src"] = _picture(name, lesson, index)
        except (OSError, ValueError) as error:
            note = soup.new_tag("span", attrs={"class": "failed"})
            note.string = f"Cannot show {name}: {getattr(error, 'strerror', error)}."
            complain(f"{lesson.place(index)}: {note.string}")
            tag.replace_with(note)
    return str(soup)


def _picture(name: str, lesson: Lesson, index: int) -> str:
    attached = lesson.notebook.cells[index].get("attachments", {})
    for mime, content in attached.get(name.removeprefix("attachment:"), {}).items():
        return _data_url(mime, content)
    mime = mimetypes.guess_type(name.lower())[0] or ("image/webp" * name.endswith(".webp"))
    if not mime.startswith(_MEDIA):
        raise ValueError("its name is not that of a picture, a video or a sound")
    return _data_url(mime, (lesson.path.parent / name).read_bytes())
