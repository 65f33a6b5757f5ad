"""A lecturer's awkward notebook: live at both shapes of screen, as HTML, and as PDF."""

import subprocess
import sys

import nbformat
import numpy as np
import pytest
from driving import (
    BROWSERS,
    Finger,
    assert_drag_changes,
    handles,
    open_deck,
    present,
    readout,
    require,
    svmlab,
    until,
    write_notebook,
)
from PIL import Image
from walking import walk, write_sheets

from svmlab._support import course
from svmlab.classroom.lecture import answers
from svmlab.classroom.lecture.slides import Lesson

pytestmark = pytest.mark.decks
NEARLY_WHITE = 250  # a level of grey, out of 255
INTERACT = """import ipywidgets as w, matplotlib.pyplot as plt
@w.interact(C=w.FloatSlider(1, description="Penalty C, the cost of slack"))
def draw(C):
    plt.figure(figsize=(4, 3)); plt.plot([0, C]); plt.show()"""
SLIDES = {
    "Photo": "md:Above.\n\n![A photo](photo.JPG)\n\nBelow.",
    "Up": 'md:![](../up.png) <img src="my photo é.png" width=400> ![](my%20photo%20é.png)',
    "Missing": "md:![](absent.png) <img src='../secret.txt'> <div><b>Left open",
    "Formula": "md:$$" + " + ".join(f"x_{{{k}}}" for k in range(17)) + " \\tag{1}$$",
    "Table": "import pandas as pd\npd.DataFrame({f'c{k}': ['$5 or $6'] * 12 for k in range(8)})",
    "Widget": INTERACT,
    "Traceback": "import json\njson.loads('{')",
    "Too long": "print('line\\n' * 80)",
    "Code": "md:```python\nx = " + "1 + " * 23 + "1\n```",
}


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk").mkdir()
    (tmp_path / "secret.txt").write_text("not for the class")
    for name in "talk/photo.JPG", "up.png", "talk/my photo é.png":
        Image.radial_gradient("L").resize((2400, 1600)).save(tmp_path / name)
    cells = []
    for title, body in SLIDES.items():
        cells += [f"md:## {title}", body]
    return write_notebook(tmp_path / "talk" / "awkward.ipynb", *cells)


def export(*arguments, cwd):
    require(*BROWSERS)
    command = [sys.executable, "-m", "svmlab", "export", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stderr


def pages(pdf):
    """Return the text of each page, and the share of it that has ink."""
    require("pdftoppm")
    subprocess.run(["pdftoppm", "-gray", "-r", "24", pdf, pdf.with_suffix("")], check=True)
    pictures = sorted(pdf.parent.glob(f"{pdf.stem}-*.pgm"))
    text = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split("\f")[:-1]
    ink = [np.mean(np.array(Image.open(picture)) < NEARLY_WHITE) for picture in pictures]
    return text, ink


def test_it_fits_or_is_named(talk, new_page, tmp_path):
    with svmlab("slides", talk, cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        for name, width, height in ("wide", 1280, 720), ("square", 1024, 768):
            page.set_viewport_size({"width": width, "height": height})
            page.keyboard.press("Home")
            until(lambda height=height: present(page).bounding_box()["height"] > height - 3)
            faults, pictures = walk(page, smallest_text=0.6)
            write_sheets(f"awkward-{name}", pictures)
            assert faults == [
                "slide 3: failure",
                "slide 5: raw TeX",  # The table's dollars stay as they are.
                "slide 7: failure",
                "slide 8: overflow",
            ]
        assert server.output.count("does not fit") == 1
        assert "Slide 8 (Too long) does not fit at 16:9 or 4:3" in server.output
        assert "awkward.ipynb, cell 6: Cannot show absent.png: No such file" in server.output
        assert "bm90IGZvciB0aGUgY2xhc3M" not in page.content()  # the secret, in base 64
        page.evaluate("Reveal.slide(5)")
        assert present(page).locator("label").evaluate("l => l.scrollWidth <= l.clientWidth")
        assert present(page).locator("img").bounding_box()["height"] > 550
        page.keyboard.press("End")
        assert present(page).locator("pre").bounding_box()["height"] < 30  # one line
        page.pdf(path=tmp_path / "live.pdf", prefer_css_page_size=True)
        text, ink = pages(tmp_path / "live.pdf")
        assert all(title in words for title, words in zip(SLIDES, text, strict=True))
        assert ink[0] > 0.2


def test_it_as_a_pdf(talk, tmp_path):
    said = export(talk, "--out", "talk.pdf", cwd=tmp_path)
    assert said.count("does not fit") == said.count("Slide 8 (Too long)") == 1
    text, ink = pages(tmp_path / "talk.pdf")
    assert all(title in words for title, words in zip(SLIDES, text, strict=True))
    assert "Penalty C, the cost of slack: 1.0" in text[5]
    assert "JSONDecodeError: Expecting property name" in text[6]
    assert min(ink[0], ink[1]) > 0.2
    assert ink[5] > 0.02
    assert [path.name for path in tmp_path.glob("svmlab-*")] == []


def test_an_edited_lesson_as_a_spare_and_as_a_handout(new_page, tmp_path):
    original = course.lessons()[2]
    notebook = nbformat.read(original, 4)
    notebook.cells[0].source += "\n\nAdded by the lecturer."
    stub = next(cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", []))
    stub.source = stub.source.replace("return ...", "return my_answer")
    nbformat.write(notebook, tmp_path / original.name)
    assert export("02", "--to", "html", "--out", "spare.html", cwd=tmp_path) == ""
    html = (tmp_path / "spare.html").read_text(encoding="utf-8")
    assert not [word for word in ("my_answer", "Worked answer", "✓ ", "New terms") if word in html]

    page = new_page(offline=True)
    open_deck(page, (tmp_path / "spare.html").as_uri())
    assert "Added by the lecturer" in present(page).inner_text()
    page.pdf(path=tmp_path / "printed.pdf", prefer_css_page_size=True)
    text, ink = pages(tmp_path / "printed.pdf")
    assert len(text) == page.evaluate("Reveal.getTotalSlides()")
    assert min(ink) > 0.02
    while not present(page).locator("canvas").count():
        page.keyboard.press("PageDown")
    assert ink[page.evaluate("Reveal.getSlidePastCount()")] > 0.2
    canvas = present(page).locator("canvas.svmlab-live")
    until(lambda: canvas.get_attribute("data-handles"))
    assert_drag_changes(page, canvas, handles(canvas)[0], by=(0, 130))
    assert present(page).locator("mjx-container, h3").count()
    assert page.locator("mjx-container svg").count() > 20

    phone = new_page(390, 844, has_touch=True, is_mobile=True, offline=True)
    slide = page.evaluate("Reveal.getSlidePath()")  # The page's own address may lag by a second.
    open_deck(phone, f"{(tmp_path / 'spare.html').as_uri()}#{slide}")
    assert_works_by_touch(phone)


def assert_works_by_touch(phone):
    """The page is at a slide with a figure, whose first point can be dragged sideways."""

    def place():
        return phone.evaluate("[Reveal.getSlidePastCount(), Reveal.getIndices().f ?? -1]")

    finger = Finger(phone)
    start = place()
    canvas = present(phone).locator("canvas.svmlab-live")
    x, y = handles(canvas)[0]
    before = readout(canvas)
    finger.drag((x, y), (x + 70, y))
    until(lambda: readout(canvas) != before)
    assert place() == start

    box = canvas.bounding_box()
    right = box["x"] + box["width"] - 5, box["y"] + 5  # on the figure, and far from its points
    left = right[0] - 150, right[1]
    finger.drag(right, (right[0] - 10, right[1] + 150))
    assert place() == start
    finger.drag(right, left)
    until(lambda: place() > start)
    finger.drag(left, right)
    until(lambda: place() == start)

    phone.get_by_role("button", name="Step forward").tap()
    until(lambda: place() > start)
    phone.get_by_role("button", name="Step back").tap()
    until(lambda: place() == start)


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)
def test_only_digressions_stay_folded_without_solutions(path):
    lesson = Lesson(path, nbformat.read(path, 4))
    answers.remove(lesson)
    for cell in lesson.notebook.cells:
        if cell.cell_type == "markdown":
            assert cell.source.count("<summary>") == cell.source.count("<summary><b>Optional:")
            assert "moves" not in cell.metadata  # A printed figure would show the answer.


@pytest.mark.parametrize("options", [["--to", "pdf"], [], ["--text"]], ids=["pdf", "deck", "text"])
def test_whatever_an_export_cannot_show_is_named(options, tmp_path):
    (tmp_path / "damaged.png").write_text("not a picture")
    (tmp_path / "sound.mp3").touch()
    Image.new("L", (9, 9)).save(tmp_path / "scan.tiff")
    (tmp_path / "damaged.svg").write_text("not a picture")
    expected = {
        "md:![](damaged.png)": "cell 1: Cannot show damaged.png",
        "md:![](scan.tiff)": "cell 2: Cannot show scan.tiff",
        "md:<iframe src='page.html'></iframe>": "cell 3: Cannot show page.html",
        "md:```mermaid\ngraph LR; A-->B\n```": "cell 4: A Mermaid diagram",
        "%%html\n<div id=chart></div><script>0</script>": "cell 5: A script draws",
        "import ipywidgets as w\nw.interact(lambda k: 1 / k, k=0);": "cell 6 failed with Zero",
        "w.interact_manual(lambda k: k, k=1);": "cell 7: Its widget has drawn nothing",
        "md:<audio src='sound.mp3' controls></audio>": "Its <audio> cannot be played",
        "md:<svg><image href='map.png'/></svg>": "cell 9: map.png is inside an <svg>",
        "md:![](damaged.svg)": "A picture cannot be drawn",
        "md:$\\nosuch$": "unknown command \\nosuch",
        "md:$x^2^3$": "A formula has a mistake: Double exponent",
    }
    path = write_notebook(tmp_path / "gaps.ipynb", *expected, SLIDES["Too long"])
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_raw_cell("Raw text"))
    nbformat.write(notebook, path)
    said = export(path, *options, cwd=tmp_path)
    assert [warning for warning in expected.values() if warning not in said] == []
    assert "cell 14: A raw cell is left out" in said
    assert ("Paper cannot show its <audio>" in said) == ("pdf" in options)
    assert ("does not fit" in said) == ("--text" not in options)
    assert "not checked" not in said


@pytest.mark.parametrize(
    ("options", "wanted", "unwanted"),
    [
        (["--notes", "--solutions"], ["New terms", "Right.", "return np."], ["return ..."]),
        (["--text"], ["New terms", "return ..."], ["Right.", "Your turn", "What you should see"]),
    ],
)
def test_a_plan_with_its_notes_and_as_a_text(options, wanted, unwanted, tmp_path):
    plan = '[[part]]\nlesson = "00"\nsections = ["Which points decide the line?", "Summary"]\n'
    (tmp_path / "p.toml").write_text(plan + '[[part]]\nlesson = "00"\nslides = ["Exercise 1"]')
    assert export("p.toml", "--to", "pdf", *options, cwd=tmp_path) == ""
    text, ink = pages(tmp_path / "p.pdf")
    words = " ".join(" ".join(text).split())
    assert [word for word in wanted + unwanted if word in words] == wanted
    assert "\\mathbf" not in words
    assert min(ink) > 0.01
