"""From a table's columns of text to values, with a note of each row that cannot be read."""

from collections.abc import Iterable
from math import isnan, nan

from svmlab.datasets import numbers
from svmlab.datasets.layout import Table


class ColumnReader:
    """Reads columns of a table. `faults` holds the first fault of each row, by its number.

    Parameters
    ----------
    names : the columns that will be read.
    missing : the words that mean no value.
    decimal : the decimal mark that the user chose, if any.
    delimiter : the file's, which is a hint of its decimal mark.
    decimal_if_unclear : a mark to take as chosen, if none of the columns shows one.
    """

    def __init__(
        self,
        table: Table,
        names: Iterable[str],
        *,
        missing: Iterable[str],
        decimal: str | None,
        delimiter: str,
        decimal_if_unclear: str | None = None,
    ) -> None:
        self.table = table
        self.faults: dict[int, str] = {}
        self._missing_words = {"", *(word.casefold() for word in missing)}
        # A code such as -9 is also missing where a program has written it as -9.0.
        # A code with two readings, such as 1.000, takes the one that is smaller in size.
        self._missing_values = {
            min(numbers.readings(word).values(), key=abs)
            for word in self._missing_words
            if numbers.is_number(word)
        }
        self._shown_marks = {name: numbers.shown_mark(table.texts(name)) for name in names}
        commonest_mark = numbers.commonest(self._shown_marks.values())
        self._usual_mark: str | None  # for a column that shows none
        if commonest_mark is not None:
            self._chosen_mark = decimal
            self._usual_mark = commonest_mark
        else:
            self._chosen_mark = decimal or decimal_if_unclear
            # With no sign either way, 1.234 has a decimal point, unless semicolons hint at Europe.
            self._usual_mark = None if delimiter == ";" else "."
        self._parsed: dict[str, numbers.Parsed] = {}

    def note(self, row: int, fault: str) -> None:
        """Record a fault of the row with this number, unless it already has one."""
        self.faults.setdefault(row, fault)

    def _is_gap(self, text: str) -> bool:
        return text.casefold() in self._missing_words

    def _note_gap(self, name: str, row: int, text: str) -> None:
        found = f"{text!r}, which means no value" if text else "no value"
        self.note(row, f"Row {row}, column {name!r} has {found}.")

    def _parse(self, name: str) -> numbers.Parsed:
        if name not in self._parsed:
            mark = self._chosen_mark or self._shown_marks[name] or self._usual_mark
            self._parsed[name] = numbers.parse(
                self.table.texts(name), mark, chosen_by_user=self._chosen_mark is not None
            )
        return self._parsed[name]

    def first_word(self, name: str) -> tuple[int, str] | None:
        """Return the row and text of a column's first word, if it has more words than numbers."""
        if not any(map(isnan, self._parse(name).values)):
            return None
        texts = self.table.texts(name)
        words = [
            (row, text)
            for row, text in zip(self.table.rows, texts, strict=True)
            if not self._is_gap(text) and not numbers.is_number(text)
        ]
        return words[0] if len(words) > numbers.count_numbers(texts) else None

    def words(self, name: str, *, allow_gaps: bool) -> list[str | None]:
        """Return a column as text, one item for each row, with None for a gap."""
        words: list[str | None] = []
        for row, text in zip(self.table.rows, self.table.texts(name), strict=True):
            if self._is_gap(text):
                words.append(None)
                if not allow_gaps:
                    self._note_gap(name, row, text)
            else:
                words.append(str(text))
        return words

    def values(self, name: str, *, allow_gaps: bool, advice: str) -> list[float]:
        """Return a column as numbers, one for each row, with NaN for a gap or a fault.

        `advice` ends the note on a cell that is not a number.
        """
        texts = self.table.texts(name)
        values, ambiguous = self._parse(name)
        if ambiguous is not None:
            raise self._ambiguity(name, self.table.rows[ambiguous], texts[ambiguous])
        if not self._missing_values and not any(map(isnan, values)):
            return values

        values = list(values)  # The parsed ones are kept unchanged.
        for position, (row, text) in enumerate(zip(self.table.rows, texts, strict=True)):
            if self._is_gap(text) or values[position] in self._missing_values:
                values[position] = nan
                if not allow_gaps:
                    self._note_gap(name, row, text)
            elif isnan(values[position]):
                why = "has another decimal mark" if numbers.is_number(text) else "is not a number"
                self.note(row, f"Row {row}, column {name!r} has {text!r}, which {why}. {advice}")
        return values

    def _ambiguity(self, name: str, row: int, text: str) -> ValueError:
        both = numbers.readings(text)
        return ValueError(
            f"Row {row}, column {name!r} has {text!r}, which is ambiguous. "
            f'Pass decimal="." if it means {both["."]:g}, or decimal="," if {both[","]:g}.'
        )
