"""Presenting: keys, scaling, notes, reloads, failures, and what is left behind."""

import signal
from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import pytest
from driving import drag, handles, open_deck, readout, svmlab, until, write_notebook
from playwright.sync_api import expect

CELLS = [
    ("from svmlab import datasets, explore", "skip"),
    ("md:# Title", "slide"),
    ("md:Say $\\alpha^2$ aloud.", "notes"),
    ("md:## Figure", "slide"),
    'explore.classifier(*datasets.seven_points(), kernel="linear")',
    ("md:## Steps", "subslide"),
    ("md:One more", "fragment"),
    ("md:## End", "slide"),
    "print('shown', 'output')",
]


@pytest.fixture
def deck(tmp_path, browser):
    path = write_notebook(tmp_path / "my talk é.ipynb", *CELLS)
    original = path.read_bytes()
    with svmlab("slides", path, cwd=tmp_path) as server:
        yield server
    assert path.read_bytes() == original


def place(page):
    return page.evaluate("[Reveal.getSlidePastCount(), Reveal.getIndices().f ?? -1]")


def test_each_key_moves_one_step_and_no_slider(deck, new_page):
    page = new_page()
    open_deck(page, deck.url)
    steps = [("ArrowRight", [1, -1]), ("Space", [2, -1]), ("PageDown", [2, 0])]
    steps += [
        ("ArrowDown", [3, -1]),
        ("PageUp", [2, 0]),
        ("ArrowLeft", [2, -1]),
        ("ArrowUp", [1, -1]),
    ]
    for key, expected in steps:
        page.keyboard.press(key)
        assert place(page) == expected

    slider = page.locator(".widget-hslider:visible")
    for key in "ArrowRight", "PageDown", "Space":
        box, before = slider.locator(".noUi-handle").bounding_box(), slider.inner_text()
        drag(page, (box["x"] + 9, box["y"] + 9), (box["x"] + 29, box["y"] + 9))
        slider.locator(".noUi-handle").focus()
        moved = slider.inner_text()
        page.keyboard.press(key)
        assert place(page) == [2, -1]
        page.keyboard.press("PageUp")
        assert before != slider.inner_text() == moved

    page.keyboard.press("o")
    assert page.evaluate("Reveal.isOverview()")
    assert "shown output" in page.text_content(".slides")
    assert "print" not in page.text_content(".slides")


def test_a_figure_has_the_arrows_only_between_enter_and_escape(deck, new_page):
    page = new_page()
    open_deck(page, deck.url + "#/1")
    canvas = page.locator("canvas.svmlab-live")
    before = handles(canvas)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return place(page)

    assert press("Tab") == [1, -1]
    expect(canvas).to_be_focused()
    assert press("ArrowRight") == [2, -1]
    press("ArrowLeft")
    canvas.focus()
    assert press("Enter", "Shift+ArrowRight", "n", "ArrowUp") == [1, -1]
    until(lambda: handles(canvas)[1][1] < before[1][1] - 2)
    assert handles(canvas)[0][0] > before[0][0] + 20
    assert press("Escape", "ArrowRight") == [2, -1]
    assert press("PageUp") == [1, -1]
    canvas.focus()
    assert press("Enter", "PageDown") == [2, -1]
    assert press("ArrowLeft") == [1, -1]

    slider = page.get_by_role("slider", name="C", exact=True)
    slider.focus()
    assert press("Enter", "ArrowRight") == [1, -1]
    assert float(slider.get_attribute("aria-valuenow")) > 1


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080)])
def test_a_drag_lands_at_any_scale(deck, new_page, size):
    page = new_page(*size)
    open_deck(page, deck.url + "#/1")
    canvas = page.locator("canvas.svmlab-live")
    before = handles(canvas)
    target = before[4][0] + 40, before[4][1] - 30
    drag(page, before[4], target)
    until(lambda: handles(canvas)[4] == pytest.approx(target, abs=1))
    assert handles(canvas)[:4] == before[:4]
    until(lambda: canvas.evaluate("c => c.width >= c.getBoundingClientRect().width - 10"))
    assert "gap < 1e-10" in readout(canvas)
    page.keyboard.press("PageDown")
    assert place(page) == [2, -1]


def test_one_deck_is_one_kernel(deck, new_page):
    page = new_page()
    open_deck(page, deck.url)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value
    expect(notes.locator("main")).to_contain_text("aloud")
    assert notes.locator("main mjx-math").bounding_box()["width"] > 10
    notes.keyboard.press("PageDown")
    expect(notes.locator("footer")).to_contain_text("Next: Steps")
    (first,) = deck.kernels()

    page.reload(wait_until="commit")
    page.locator("#progress progress").wait_for()
    page.reload()  # The second reload comes while the notebook is still running.
    page.locator("body[data-deck=ready]").wait_for()
    assert place(page) == [1, -1]
    until(lambda: len(deck.kernels()) == 1)
    (last,) = deck.kernels()
    assert last != first

    deck.process.send_signal(signal.SIGINT)
    assert deck.process.wait(30) == 0
    assert not last.is_running()
    assert "Traceback" not in deck.output
    assert "eavesdropping" not in deck.output


def test_nothing_is_served_without_the_token(deck, tmp_path):
    (tmp_path / "private.png").write_bytes(b"secret")
    with pytest.raises(HTTPError, match="403"):
        urlopen(deck.address("/voila/files/private.png"))
    assert urlopen(deck.address("/")).url.startswith(deck.address("/login"))
    assert deck.kernels() == []


def test_progress_and_a_failing_cell_in_a_notebook_with_no_slide_types(new_page, tmp_path):
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
    path = write_notebook(tmp_path / "plain.ipynb", "md:# A", wait, "1 / 0", "md:## B", "6 * 7")
    with svmlab("slides", path, cwd=tmp_path) as server:
        page = new_page()
        page.goto(server.url, wait_until="commit")
        expect(page.locator("#progress")).to_contain_text("cell 1 of 5", timeout=60_000)
        (tmp_path / "go").touch()
        page.locator("body[data-deck=ready]").wait_for()
        expect(page.locator("#failures")).to_contain_text("Cell 3 failed with ZeroDivisionError")
        assert "Cell 3 (1 / 0) failed with ZeroDivisionError" in server.output
        page.keyboard.press("Space")
        expect(page.locator("section.present > section.present")).to_contain_text("42")


def test_text_printed_in_pieces_is_one_block(new_page, tmp_path):
    cell = "for word in 'one ', 'line\\n', 'two':\n    print(word, end='', flush=True)"
    with svmlab("slides", write_notebook(tmp_path / "own.ipynb", cell), cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        assert page.locator(".output").all_inner_texts() == ["one line\ntwo"]


def test_text_for_the_audience_and_a_vote(new_page, tmp_path):
    option = '<details name="q"><summary>{}</summary>\n\n> {} Because.\n\n</details>\n\n'
    question = "md:Which?\n\n" + option.format("A", "✗") + option.format("B", "✓")
    path = write_notebook(
        tmp_path / "own.ipynb", ("md:Prose. $$x = 7 \\tag{1.1}$$", "notes"), (question, "subslide")
    )
    notebook = nbformat.read(path, 4)
    notebook.cells[0].metadata.slides = ["## Title\n\n(1.1)", "Afterwards"]
    notebook.cells[1].metadata.slides = ["### Vote"]
    nbformat.write(notebook, path)
    with svmlab("slides", path, cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        slide = page.locator("section.present > section.present")
        assert page.evaluate("Reveal.getTotalSlides()") == 2
        expect(slide.locator("> .prose mjx-container")).to_contain_text("7")
        assert "Prose" not in slide.inner_text()
        expect(slide.get_by_text("Afterwards")).to_be_hidden()
        page.keyboard.press("Space")
        expect(slide.get_by_text("Afterwards")).to_be_visible()

        shown = slide.locator("> .prose details[open]")
        for key, opened in ("Space", []), ("Space", ["B"]), ("PageUp", []):
            page.keyboard.press(key)
            expect(shown.locator("summary")).to_have_text(opened)
        slide.locator("> .prose summary").first.click()
        expect(shown).to_contain_text("✗")
