"""A problem as an exam sets it: with its symbols defined, a question in words, and its scheme."""

from string import ascii_lowercase

from svmlab.problems.exact import Exact, Rational
from svmlab.problems.problem import Part, Problem, counted, document


def show_for_exam(problem: Problem) -> None:
    """In the notebook of `svmlab exam --to ipynb`, add a problem, with its scheme folded."""
    from IPython.display import display_markdown

    if not isinstance(problem, Problem):
        raise TypeError(
            "show_for_exam needs a Problem, from problems.make or problems.from_data; "
            f"got a {type(problem).__name__}."
        )
    display_markdown(with_scheme(problem), raw=True)


def with_scheme(problem: Problem) -> str:
    """Return its heading and its question, and then its scheme in a fold, in Markdown."""
    question = ["## Problem", problem._setting, _definitions(problem)]
    scheme = []
    for letter, part in zip(ascii_lowercase, _parts(problem), strict=False):
        worth = counted(part.marks, "mark").replace(" ", "\N{NO-BREAK SPACE}")
        question.append(f"**({letter})** {part.ask} *[{worth}]*")
        scheme.append(f"**({letter})** {part.working}")
        scheme.append(_steps(part))
    return document([*question, folded(document(scheme))])


def folded(secret: str) -> str:
    """Return Markdown in a fold, which is printed only in a scheme."""
    return f"<details><summary>Answers and marks</summary>\n\n{secret}\n\n</details>"


def marks(problem: Problem) -> int:
    """Return what it is worth, with its explanation."""
    return sum(part.marks for part in _parts(problem))


def key(problem: Problem) -> dict[str, Rational | Exact | str]:
    """Return the values that a marker needs, by their headings."""
    values = {}
    for letter, part in problem._lettered():
        for heading, value in (part.key or part.answer).items():
            values[f"({letter}) {heading}"] = value
    return values


def _parts(problem: Problem) -> list[Part]:
    """Return its parts, with its explanation as the last of them."""
    if problem.explanation is None:
        return problem._parts
    explanation = Part(
        lesson=problem._parts[0].lesson,
        scheme=dict.fromkeys(problem.explanation.points, 1),
        ask=problem.explanation.ask,
        working="Look for these ideas, in any words.",
        answer={},
    )
    return [*problem._parts, explanation]


def _definitions(problem: Problem) -> str:
    symbols: dict[str, str] = {}
    for part in problem._parts:
        symbols.update(part.symbols)
    if not symbols:
        return ""
    meanings = "; ".join(f"${symbol}$, {meaning}" for symbol, meaning in symbols.items())
    return f"*Notation:* {meanings}."


def _steps(part: Part) -> str:
    return "\n".join(f"> - {step} **[{marks}]**" for step, marks in part.scheme.items())
