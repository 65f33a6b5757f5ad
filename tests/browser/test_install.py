"""From the wheel to a lesson and a deck, outside the checkout and with no developer's tools."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from driving import handles, menu, open_deck, open_in_lab, svmlab
from playwright.sync_api import expect

from svmlab import course

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def take_the_course(python, home, new_page):
    run(python.with_name("svmlab"), "start", "--no-launch", cwd=home)
    copies = sorted(path.name for path in (home / "my-course").glob("*.ipynb"))
    assert copies == [lesson.name for lesson in course.notebooks()]
    run(python, "-c", "import svmlab; svmlab.datasets.federalist()", cwd=home)
    run(python.with_name("svmlab"), "export", "margins", "--to", "html", cwd=home)
    assert "data-recording" in (home / "margins.html").read_text(encoding="utf-8")
    code = "import svmlab; print(svmlab.__file__); svmlab.solution('smo')"
    place, answer = run(python, "-X", "utf8", "-c", code, cwd=home).split("\n", 1)
    assert Path(place).is_relative_to(python.parents[1])
    assert answer.startswith("def smo")

    with svmlab("start", cwd=home, python=python) as server:
        page = new_page(1400, 9000)
        open_in_lab(page, server.url)
        menu(page, "Run", "Run All Cells")
        expect(page.locator("canvas.svmlab-live")).to_have_count(2, timeout=90_000)
        assert handles(page.locator("canvas.svmlab-live").first)
    with svmlab("slides", "02", cwd=home, python=python) as server:
        page = new_page()
        open_deck(page, server.url)
        assert str(home / "my-course") in server.output
        assert page.locator(".failed").count() == 0
        assert page.locator("mjx-container").count() > 0
        assert page.locator("canvas.svmlab-live").count() > 0


def test_the_wheel_in_a_path_with_spaces_and_accents(new_page, tmp_path):
    home = tmp_path / "mes cours d'été"
    home.mkdir()
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=home)
    inside = zipfile.ZipFile(next(home.glob("svmlab-*.whl"))).namelist()
    assert not [name for name in inside if "homework" in name or "instructors" in name]
    run(sys.executable, "-m", "venv", "env", cwd=home)
    python, (wheel,) = home / "env" / "bin" / "python", home.glob("svmlab-*.whl")
    run(python, "-m", "pip", "install", "-c", ROOT / "constraints.txt", wheel, cwd=home)
    take_the_course(python, home, new_page)
