"""Recognise the handout's cells in a student's notebook, whatever an editor has done to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from nbformat import NotebookNode

from svmlab.classroom.marking import labels
from svmlab.classroom.marking.reading import Work


@dataclass(eq=False)
class Given:
    """A cell of the handout, in each version that students have had. The latest is first."""

    versions: list[NotebookNode] = field(default_factory=list)
    current: bool = True  # It is still in today's handout.

    @property
    def cell(self) -> NotebookNode:
        """Its latest version."""
        return self.versions[0]

    def is_unchanged(self, cell: NotebookNode) -> bool:
        """Whether a student's cell says what some version of this one said."""
        return any(_same_text(cell, version) for version in self.versions)


class Handout:
    """Today's handout, and all that earlier ones had."""

    def __init__(self, name: str, versions: list[NotebookNode]) -> None:
        self.name = name
        self.notebook = versions[0]
        self.n_versions = len(versions)
        by_id: dict[str, Given] = {}
        for version in versions:
            for cell in version.cells:
                given = by_id.setdefault(cell.id, Given(current=version is self.notebook))
                given.versions.append(cell)
        self.given = list(by_id.values())

    def match(self, cells: list[NotebookNode]) -> list[Given | None]:
        """Return, for each of a student's cells, the handout's cell that it is, or None."""
        matches: list[Given | None] = [None] * len(cells)
        unmatched = list(self.given)
        for same in _TESTS_OF_SAMENESS:
            for k, cell in enumerate(cells):
                if matches[k] is None:
                    matches[k] = _first_match(cell, unmatched, same)
                    unmatched = [given for given in unmatched if given is not matches[k]]
        return matches

    def is_another(self, work: Work) -> bool:
        """Whether a notebook is not this homework.

        Ids do not tell, since one homework is often made from a copy of another.
        """
        if work.homework:
            return work.homework != self.name
        telling = [given for given in self.given if _is_telling(given.cell)]
        our_lines = {labels.first_line(cell) for given in telling for cell in given.versions}

        tasks = [cell for cell in work.cells if labels.states_marks(cell)]
        ours = [cell for cell in tasks if labels.first_line(cell) in our_lines]
        foreign = [cell for cell in tasks if labels.first_line(cell) not in our_lines]
        if foreign:  # Homeworks may share a task or two, so the majority decides.
            return len(foreign) >= len(ours)

        has_our_line = any(labels.first_line(cell) in our_lines for cell in work.cells)
        has_our_cell = any(given in telling for given in self.match(work.cells))
        return not (has_our_line or has_our_cell)

    def ids_typed_in(self, works: Iterable[Work]) -> set[str]:
        """Return the different student IDs that were typed into these notebooks, in lower case."""
        typed = [labels.own_id_in(work.cells, self.notebook) for work in works]
        return {student_id.casefold() for student_id in typed if student_id}

    def is_untouched(self, work: Work) -> bool:
        """Whether a notebook has nothing of the student's in it."""
        pairs = zip(work.cells, self.match(work.cells), strict=True)
        return all(
            given.is_unchanged(cell) if given else not cell.source.strip() for cell, given in pairs
        )


def _is_telling(cell: NotebookNode) -> bool:
    """Whether a cell is a task or an answer, and not one that every homework might have."""
    return labels.has_marks(cell) or bool(labels.label_of(cell).get("solution"))


# It takes a student's cell, and one version of a cell of the handout.
Sameness = Callable[[NotebookNode, NotebookNode], bool]


def _first_match(cell: NotebookNode, candidates: list[Given], same: Sameness) -> Given | None:
    for given in candidates:
        if any(same(cell, version) for version in given.versions):
            return given
    return None


def _same_id(cell: NotebookNode, version: NotebookNode) -> bool:
    return bool(cell.id == version.id)


def _same_name(cell: NotebookNode, version: NotebookNode) -> bool:
    return labels.name_of(cell) != "" and labels.name_of(cell) == labels.name_of(version)


def _same_text(cell: NotebookNode, version: NotebookNode) -> bool:
    return bool(cell.source.split() == version.source.split())


def _same_start(cell: NotebookNode, version: NotebookNode) -> bool:
    if labels.first_line(cell) != labels.first_line(version):
        return False
    # A cell of the student's own may well start with the same import as a cell that sets things up.
    is_locked_code = version.cell_type == "code" and not labels.is_for_student(version)
    return _is_telling(version) or not is_locked_code


def _both_set_the_id(cell: NotebookNode, version: NotebookNode) -> bool:
    return labels.student_id_in([cell]) is not None and labels.student_id_in([version]) is not None


# The surest comes first. Some editors drop ids and metadata.
_TESTS_OF_SAMENESS = _same_id, _same_name, _same_text, _same_start, _both_set_the_id
