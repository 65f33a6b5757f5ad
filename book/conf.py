"""Sphinx's settings. Sphinx runs nothing, and nothing comes from a network."""

import re
from importlib.resources import files
from typing import Any

project = html_title = "svmlab"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.mathjax"]
nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes = False
default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = html_copy_source = False
# This one file of MathJax holds every TeX package and its own glyphs, so it loads no others.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}
_MATHJAX = files("sphinx-mathjax-offline") / "static" / "mathjax" / mathjax_path
html_static_path = ["book.css", "book.js", str(_MATHJAX)]
html_css_files = ["book.css", "player.css"]  # build.py writes the player's two files.
html_js_files = ["book.js", "player.js"]


def _docstring(app: Any, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    """Rewrite a docstring's headings and its "name : meaning" lines as reStructuredText."""
    text = re.sub(r"(`[^`]*`)|([*|])", lambda m: m[1] or "\\" + m[2], "\n".join(lines))
    text = re.sub(r"^(\w+)\n-{3,}$", r".. rubric:: \1\n", text, flags=re.M)
    text = re.sub(r"^([\w, ]+) :\s+", r"`\1`\n    ", text, flags=re.M)
    lines[:] = text.split("\n")


def _skip(app: Any, what: str, name: str, obj: Any, skip: bool, options: Any) -> bool:
    """Leave out the methods that scikit-learn adds to every estimator."""
    return skip or str(getattr(obj, "__module__", "")).startswith("sklearn")


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", _docstring)
    app.connect("autodoc-skip-member", _skip)
