"""Read the command line. The servers are imported only once it is known to be sound."""

import argparse
import sys
from pathlib import Path

from svmlab import record
from svmlab.classroom import Refusal, copies, folder
from svmlab.classroom.ports import choose_port
from svmlab.classroom.update import update
from svmlab.printing import say


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("svmlab", description="A course on support vector machines.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser("start", help="copy the lessons to a folder and open JupyterLab")
    start.add_argument("--no-launch", action="store_true", help="copy the lessons, and stop")
    renew = commands.add_parser(
        "update", help="bring corrections into your copy, keeping your work"
    )
    renew.add_argument("--dry-run", action="store_true", help="report, and change nothing")
    for command in start, renew:
        command.add_argument(
            "dir",
            metavar="DIR",
            nargs="?",
            type=Path,
            help=f"your working folder (default: {folder.DEFAULT})",
        )
    slides = commands.add_parser("slides", help="present a lesson as live slides")
    slides.add_argument(
        "lesson", metavar="LESSON", help="a number such as 02, or a notebook's path"
    )
    for command in start, slides:
        command.add_argument("--no-browser", action="store_true", help="only print the address")
        command.add_argument("--port", metavar="P", type=int, help="default: the first free one")
    return parser


def main(argv: list[str] | None = None) -> None:
    """Run the `svmlab` command."""
    options = _parser().parse_args(argv)
    try:
        if options.command == "start":
            _start(options)
        elif options.command == "update":
            _update(options)
        else:
            _slides(options)
    except Refusal as refusal:
        sys.exit(f"svmlab: {refusal}")


def _start(options: argparse.Namespace) -> None:
    working = (options.dir or folder.DEFAULT).expanduser().resolve()
    last = folder.last_lesson(working)
    added, kept = folder.add_lessons(working)
    record.note_lesson(last)
    record.note_saved_passes(working)
    say(f"Your lessons are in {working}: {added} added, {kept} left as they were.")
    say(record.progress(working))
    if waiting := copies.waiting(working):
        make = "" if options.dir else ", or `make update`"
        say(f"An update is waiting, for lesson{'s' * (len(waiting) > 1)} {', '.join(waiting)}.")
        say(f'It keeps your work. To get it, run `svmlab update "{working}"`{make}.')
    if not options.no_launch:
        port = choose_port(options.port, first=8888)
        from svmlab.classroom import lab

        lab.serve(last, port, open_browser=not options.no_browser)


def _update(options: argparse.Namespace) -> None:
    inside = not folder.DEFAULT.is_dir() and record.folder_around(Path.cwd())
    working = options.dir or inside or folder.DEFAULT
    update(working.expanduser().resolve(), dry_run=options.dry_run)


def _slides(options: argparse.Namespace) -> None:
    notebook = folder.find_notebook(options.lesson)
    port = choose_port(options.port, first=8866)
    say(f"Presenting {notebook}")
    from svmlab.classroom import slides

    slides.serve(notebook, port, open_browser=not options.no_browser)
