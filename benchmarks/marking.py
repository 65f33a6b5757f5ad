"""Time `svmlab mark` on a made-up class, against nbgrader's own commands on some of the same files.

One submission in ten has a wrong answer, one in 25 an endless function, and one in 50 a crash.
The peer gets only sound ones, and marks them one after another, as its commands do.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from classes import SOURCES, submission

FAULTS = {
    50: "import os; os._exit(1)",
    25: "def unscaled(w, b, m, s):\n    while m[0]: pass\n    return w / s, b, 0.2",
    10: "def unscaled(w, b, m, s):\n    return w / s, b, 0.2",
}


def seconds(command: str, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", *command.split()], cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main(students: int, for_peer: int = 9) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(SOURCES / "homework1.ipynb", folder)
        seconds("svmlab homework homework1.ipynb", folder)
        (folder / "in").mkdir()
        deserved = {}
        for k in range(1, students + 1):
            answers = next(({"unscaled": f} for every, f in FAULTS.items() if k % every == 0), {})
            notebook = submission(folder / "marking", "homework1", f"{k:07}", **answers)
            nbformat.write(notebook, folder / "in" / f"student_{k}_{k}_homework1.ipynb")
            deserved[f"{k:07}"] = 16 - 4 * len(answers)
        ours = seconds("svmlab mark homework1 in", folder)
        with (folder / "marking" / "homework1.csv").open(encoding="utf-8-sig") as file:
            given = {row["student_id"]: float(row["total"]) for row in csv.DictReader(file)}
        assert given == deserved

        peer = folder / "peer"
        shutil.copytree(folder / "marking" / "source", peer / "source")
        for k in range(1, for_peer + 1):
            place = Path("submitted", f"student-{k}")
            shutil.copytree(folder / "marking" / place, peer / place)
        seconds("nbgrader generate_assignment homework1", peer)
        steps = "autograde", "generate_feedback"
        theirs = sum(seconds(f"nbgrader {step} homework1", peer) for step in steps) / for_peer
    print(f"svmlab: {students} in {ours:.0f} s, {ours / students:.2f} s each, all as deserved")
    print(f"nbgrader alone: {theirs:.2f} s each. Ratio: {theirs * students / ours:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    main(parser.parse_args().students)
