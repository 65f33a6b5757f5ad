"""Find each student's files in a download from Moodle or Canvas, or in a plain folder."""

import hashlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from svmlab.classroom import Refusal

MOST_BYTES = 20_000_000
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(file|onlinetext)")
_CANVAS = re.compile(r"(?P<name>[^_ ]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_\d+_.+")


@dataclass(frozen=True)
class File:
    """A file that is read only when it is needed, and never unpacked to a name of its choosing."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@dataclass
class Student:
    """One person's files. `id` is Moodle's or Canvas's number for them, if there is one."""

    name: str
    id: str
    late: bool = False
    files: list[File] = field(default_factory=list)

    @property
    def key(self) -> str:
        """A name for nbgrader, and for folders on any system."""
        letters = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode()
        digest = hashlib.sha256(self.name.encode(errors="replace")).hexdigest()[:6]
        return "-".join([*re.findall(r"[a-z0-9]+", letters.lower()[:40]), self.id or digest])


def students_in(place: Path) -> list[Student]:
    """Return everyone who has a file in a folder or a zip."""
    if place.is_dir():
        paths = sorted(path for path in place.rglob("*") if path.is_file())
        names = (PurePosixPath(path.relative_to(place).as_posix()) for path in paths)
        files = [File(n, p.stat().st_size, p.read_bytes) for n, p in zip(names, paths, strict=True)]
    elif zipfile.is_zipfile(place):
        files = list(_zipped(zipfile.ZipFile(place)))
    else:
        raise Refusal(f"{place} is neither a folder nor a whole zip.")
    files = list(filter(_is_work, files))
    if not files:
        raise Refusal(f"{place} has no submissions.")
    # A download that was unpacked and zipped again has one folder around everything.
    tops = {file.path.parts[0] if file.path.parent.name else None for file in files}
    skip = len(tops) == 1 and None not in tops and len(files) > 1
    found: dict[str, Student] = {}
    for file in files:
        student = _owner(file.path, skip)
        found.setdefault(student.key, student).files.append(file)
        found[student.key].late |= student.late
    return list(found.values())


def unpacked(file: File) -> list[File]:
    """Return the files in a student's own zip, or else the file itself."""
    with suppress(zipfile.BadZipFile, OSError):
        if file.path.suffix.lower() == ".zip" and file.size <= MOST_BYTES:
            inside = filter(_is_work, _zipped(zipfile.ZipFile(io.BytesIO(file.read()))))
            return [each for each in inside if each.path.suffix == ".ipynb"][:20] or [file]
    return [file]


def _zipped(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        name = entry.filename.replace("\\", "/")
        with suppress(UnicodeError):  # macOS writes UTF-8 names, and does not say so.
            name = name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
        if not name.endswith("/"):
            yield File(PurePosixPath(name), entry.file_size, partial(archive.read, entry))


def _is_work(file: File) -> bool:
    litter = re.compile(r"\.[^.].*|__MACOSX|Thumbs\.db|desktop\.ini")
    return not any(map(litter.fullmatch, file.path.parts))


def _owner(path: PurePosixPath, skip: bool) -> Student:
    parts = [unicodedata.normalize("NFC", part) for part in path.parts]
    for pattern, among in (_MOODLE, parts), (_CANVAS, parts[-1:]):
        for found in filter(None, map(pattern.match, among)):
            return Student(found["name"], found["id"], bool(found.groupdict().get("late")))
    own = parts[skip:]
    return Student(own[0] if len(own) > 1 else PurePosixPath(own[0]).stem, "")
