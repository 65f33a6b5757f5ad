"""A version of a paper in Markdown, as a notebook holds it. All that is secret is in folds."""

import re

from svmlab.problems import Problem, exam_text

_RUBRIC = (
    "Answer every problem. Show your working, since most of the marks are for steps. Give exact "
    "fractions. You need no calculator."
)
_NOTATION = (
    r"Points are numbered from 0. Point $i$ has the input $\mathbf{x}_i$, and the label or target "
    r"$y_i$. A machine's output is $f(\mathbf{x})$. For a linear machine that is "
    r"$\mathbf{w}\cdot\mathbf{x} + b$, with weights $\mathbf{w}$ and bias $b$."
)
_TO_MARKERS = (
    "Give a step's marks for any sound method that does its job. After a slip, give the later "
    "steps their marks if they follow from it."
)
_MEANINGFUL_IN_MARKDOWN = re.compile(r"[\n!#&*<>\[\]_`|~]")
_OPENS_TEX = re.compile(r"[$\\]")


def cells(problems: list[Problem], *, title: str, minutes: int, seed: str) -> list[str]:
    """Return the front of the paper, and then each problem."""
    secret = (
        f"The seed is <code>{_as_text(seed)}</code>. Keep it secret until the exam is over. "
        f"{_TO_MARKERS}"
    )
    front = [
        f"# {_as_text(title)}",
        f"**Time allowed: {minutes} minutes.** {_RUBRIC}",
        _NOTATION,
        exam_text.folded(secret),
    ]
    return ["\n\n".join(front), *map(exam_text.with_scheme, problems)]


def _as_text(words: str) -> str:
    """Escape text, so that neither Markdown nor MathJax changes any of its characters."""
    words = _MEANINGFUL_IN_MARKDOWN.sub(lambda found: f"&#{ord(found[0])};", words)
    # MathJax looks for a formula's end only in the element where the formula starts. So a $ or a
    # backslash that is alone in a <span> starts none.
    return _OPENS_TEX.sub(lambda found: f"<span>&#{ord(found[0])};</span>", words)
