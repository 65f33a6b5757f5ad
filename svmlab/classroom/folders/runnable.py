"""Make a merged lesson run from top to bottom, and keep every word that the student wrote.

A statement is *known to run* if it has the same meaning (see statements.py) as one in the student's
copy before the update, or as one in the new lesson. Until that is true of all of them, the first
that is in doubt is settled: a cell of the course's is brought back, or a cell of the student's is
*set aside*, as a raw cell, which Jupyter shows and does not run.
"""

import builtins
import copy
from collections import Counter

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_raw_cell

from svmlab.classroom.folders.merge import (
    BOTH_CHANGED,
    DROPPED,
    SKIPPED_ON_SLIDES,
    Cells,
    Change,
    fresh_id,
    note_cell,
    note_id,
    original_id,
    shown_id,
)
from svmlab.classroom.folders.statements import Statement, Step, as_python, statements_in, trace

SET_ASIDE = (
    "> **svmlab update:** the next cell is **yours**. It is kept as plain text, so that Run All "
    "still works. {reason} To run it, click beside it and press Y. Delete this note when you like."
)
KEPT_NAMES = "# svmlab update: the lesson no longer defines this, and your next cell uses it."


def made_runnable(
    merged: Cells, before: Cells, lesson: Cells
) -> tuple[list[NotebookNode], Counter[Change]]:
    """Return the merged cells as they should be saved, and a count of what was done to them."""
    repair = _Repair(merged, before, lesson)
    repair.set_aside_old_versions()
    if repair.cells != list(before):
        repair.keep_lost_definitions()
        repair.settle_doubts()
    return repair.cells, repair.done


def _is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in cell.metadata.get("tags", [])


def _statements(cell: NotebookNode) -> tuple[Statement, ...]:
    return statements_in(cell.source) if cell.cell_type == "code" else ()


def _cannot_fail(step: Step) -> bool:
    """Whether a step only defines something, from names that all exist."""
    names = step.statement.reads - set(dir(builtins))
    return step.statement.only_defines and names <= step.inputs.keys()


class _Repair:
    """The merged `cells` as they are put right, from the copy `before` and the new `lesson`."""

    def __init__(self, merged: Cells, before: Cells, lesson: Cells) -> None:
        self.cells = copy.deepcopy(list(merged))
        self.before = before
        self.lesson = {cell.id: cell for cell in lesson}
        self.done = Counter[Change]()
        self.answers_copied: set[str] = set()  # ids of exercises that have a copy as text
        self.brought_back: set[str] = set()  # ids of the course's cells

    def set_aside_old_versions(self) -> None:
        """Set aside each edited code cell that the course has replaced or dropped.

        It is mostly the course's old code, and would undo what the new code does.
        """
        for cell in list(self.cells):
            if cell.cell_type != "code" or _is_exercise(cell):
                continue
            note = self._find(note_id(cell.id))
            shown = self._find(shown_id(cell.id))
            untouched_note = note is not None and note.source in (BOTH_CHANGED, DROPPED)
            if shown is None and not untouched_note:
                continue
            if note is not None and untouched_note:
                self.cells.remove(note)
            if cell.id not in self.lesson:
                self._set_aside(cell, "The course no longer has the cell that you changed.")
                continue
            if shown is not None and shown.source == self.lesson[cell.id].source:
                self.cells.remove(shown)
            elif shown is not None:  # The student has edited that too, so it is now theirs.
                shown.id = fresh_id()
            self._set_aside(cell, "The course has a new version of it, just above.")

    def keep_lost_definitions(self) -> None:
        """Copy in the old lesson's functions and imports that the student's code still uses."""
        old = {
            name: statement
            for cell in self.before
            for statement in _statements(cell)
            for name in statement.binds
        }
        defined: set[str] = set()
        for cell in self.cells:
            for statement in _statements(cell):
                defined |= statement.binds

        def lost_by(statement: Statement) -> list[Statement]:
            """Return the lost definitions that it needs, in an order in which they can run."""
            lost = []
            for name in sorted(statement.reads | statement.reads_later):
                if name not in defined and name in old and old[name].only_defines:
                    defined.add(name)
                    lost += [*lost_by(old[name]), old[name]]
            return lost

        for cell in list(self.cells):
            lost = []
            for statement in _statements(cell):
                if not self._is_the_courses(cell, statement):
                    lost += [definition.code for definition in lost_by(statement)]
            if lost:
                source = KEPT_NAMES + "\n" + "\n\n".join(lost)
                kept = new_code_cell(source, metadata=copy.deepcopy(SKIPPED_ON_SLIDES))
                self.cells.insert(self.cells.index(cell), kept)

    def settle_doubts(self) -> None:
        """Change the cells until every statement is known to run."""
        exercises = filter(_is_exercise, self.lesson.values())
        answers = {
            name
            for cell in exercises
            for statement in _statements(cell)
            if statement.only_defines
            for name in statement.binds
        }
        lesson_steps = trace(self.lesson.values(), answers)
        old_steps = trace(self.before, answers)
        known = {step.meaning for step in lesson_steps + old_steps}
        while True:
            steps = trace(self.cells, answers)
            place = next((k for k, step in enumerate(steps) if step.meaning not in known), None)
            if place is None:
                return
            doubt = steps[place]
            if _cannot_fail(doubt):
                known.add(doubt.meaning)  # What uses it is judged in its turn.
            elif self._is_the_courses(doubt.cell, doubt.statement):
                restored = self._restore_inputs(doubt, steps[:place], lesson_steps)
                if not restored:  # Its inputs are all the course's, in the student's order.
                    known.add(doubt.meaning)
            else:
                self._withdraw(doubt, _what_changed(doubt, old_steps))

    def _restore_inputs(self, doubt: Step, earlier: list[Step], lesson_steps: list[Step]) -> bool:
        """Undo one change of the student's that a statement of the course's depends on, if any."""
        same_cell = [step for step in lesson_steps if step.cell.id == original_id(doubt.cell)]
        intended = next(step for step in same_cell if step.statement.code == doubt.statement.code)
        needed = intended.ancestors()
        already_run = {step.statement.code for step in earlier}
        for step in lesson_steps:
            missing = step in needed and step.statement.code not in already_run
            if missing and step.cell.id not in self.brought_back and not _is_exercise(step.cell):
                self._bring_back(step.cell)
                return True

        actual = doubt.ancestors()
        for step in reversed(earlier):
            is_answer = _is_exercise(step.cell) and step.statement.only_defines
            is_own = not self._is_the_courses(step.cell, step.statement)
            if step in actual and is_own and not is_answer:
                names = _listed(step.statement.binds)
                self._withdraw(step, f"It changes {names}, which the course's new code relies on.")
                return True
        return False

    def _bring_back(self, original: NotebookNode) -> None:
        """Put a cell of the course's in its place, whether it was edited, moved or deleted."""
        self.brought_back.add(original.id)
        present = self._find(original.id)
        if present is not None and (present.source, present.cell_type) != (original.source, "code"):
            self._set_aside(present, "The course's new code needs the version just above.")
            return
        if present is not None:
            self.cells.remove(present)
        ids = list(self.lesson)
        later = set(ids[ids.index(original.id) + 1 :])
        places = [k for k, cell in enumerate(self.cells) if original_id(cell) in later]
        place = min(places, default=len(self.cells))
        self.cells.insert(place, present or copy.deepcopy(original))
        self.done[Change.BROUGHT_BACK] += 1

    def _withdraw(self, step: Step, reason: str) -> None:
        """Stop a student's statement from running. An answer in the same cell goes on running."""
        cell = step.cell
        if not _is_exercise(cell):
            self._set_aside(cell, reason)
            return
        if cell.id not in self.answers_copied:
            self.answers_copied.add(cell.id)
            as_text = self._as_text(cell, f"{reason} The rest runs, just above.")
            self._replace(cell, [cell, *as_text])
        if step.statement.only_defines and cell.id in self.lesson:  # Its `check` needs a function.
            cell.source = self.lesson[cell.id].source
            return
        lines = as_python(cell.source).splitlines()
        kept = [line for number, line in enumerate(lines) if number not in step.statement.lines]
        cell.source = "\n".join(kept).strip()

    def _set_aside(self, cell: NotebookNode, reason: str) -> None:
        """Turn a cell into text. If it stood for one of the course's, that takes its place."""
        original = [copy.deepcopy(self.lesson[cell.id])] if cell.id in self.lesson else []
        self._replace(cell, original + self._as_text(cell, reason))

    def _replace(self, cell: NotebookNode, cells: list[NotebookNode]) -> None:
        place = self.cells.index(cell)
        self.cells[place : place + 1] = cells

    def _as_text(self, cell: NotebookNode, reason: str) -> list[NotebookNode]:
        self.done[Change.SET_ASIDE] += 1
        metadata = copy.deepcopy(SKIPPED_ON_SLIDES)
        if "slides" in cell.metadata:  # A lecturer may have edited this text too.
            metadata["slides"] = cell.metadata.slides
        if _is_exercise(cell):  # A handout must leave it out.
            metadata["tags"] = ["solution"]
        text = new_raw_cell(cell.source, metadata=metadata)
        return [note_cell(SET_ASIDE.format(reason=reason), about=text), text]

    def _is_the_courses(self, cell: NotebookNode, statement: Statement) -> bool:
        original = self.lesson.get(original_id(cell))
        if original is None:
            return False
        return any(statement.code == theirs.code for theirs in _statements(original))

    def _find(self, cell_id: str) -> NotebookNode | None:
        return next((cell for cell in self.cells if cell.id == cell_id), None)


def _what_changed(step: Step, old_steps: list[Step]) -> str:
    """Return the reason why a student's statement is no longer known to run."""
    changed = set()
    for old in old_steps:
        if old.statement.code == step.statement.code:
            now = {name: source.meaning for name, source in step.inputs.items()}
            changed |= {name for name, was in old.inputs.items() if now.get(name) != was.meaning}
    return f"It uses {_listed(changed or step.statement.reads)}, which the update has changed."


def _listed(names: set[str] | frozenset[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
