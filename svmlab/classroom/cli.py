"""Read the command line. The servers are imported only once it is known to be sound."""

import argparse
import sys
from pathlib import Path

from svmlab.classroom import Refusal, folder
from svmlab.classroom.ports import choose_port


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("svmlab", description="A course on support vector machines.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser("start", help="copy the lessons to a folder and open JupyterLab")
    start.add_argument(
        "dir",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=folder.DEFAULT,
        help="your working folder (default: %(default)s); files already there are never changed",
    )
    start.add_argument("--no-launch", action="store_true", help="copy the lessons, and stop")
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
        else:
            _slides(options)
    except Refusal as refusal:
        sys.exit(f"svmlab: {refusal}")


def _start(options: argparse.Namespace) -> None:
    working = options.dir.expanduser().resolve()
    added, kept = folder.add_lessons(working)
    print(f"Your lessons are in {working}: {added} added, {kept} left as they were.", flush=True)
    if not options.no_launch:
        port = choose_port(options.port, first=8888)
        from svmlab.classroom import lab

        lab.serve(working, port, open_browser=not options.no_browser)


def _slides(options: argparse.Namespace) -> None:
    notebook = folder.find_notebook(options.lesson)
    port = choose_port(options.port, first=8866)
    print(f"Presenting {notebook}", flush=True)
    from svmlab.classroom import slides

    slides.serve(notebook, port, open_browser=not options.no_browser)
