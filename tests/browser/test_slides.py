"""Presenting: keys, scaling, notes, reloads, failures, and what is left behind."""

import random
import re
import signal

import nbformat
import pytest
from driving import (
    drag,
    handles,
    middle_of,
    open_deck,
    present,
    readout,
    svmlab,
    until,
    write_notebook,
)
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
DRAW_WITH_A_BROKEN_RENDERER = """async () => {
    const { rendermime } = await widgetsConnected;
    rendermime.createRenderer = () => { throw new Error("Broken"); };
    const template = newElement("template");
    template.dataset.bundle = JSON.stringify({ data: { "text/plain": "Words" } });
    Reveal.getCurrentSlide().appendChild(newElement("div")).append(template);
    await drawTemplate(template, () => {});
}"""


@pytest.fixture
def deck(tmp_path, browser):
    path = write_notebook(tmp_path / "my talk é.ipynb", *CELLS)
    original = path.read_bytes()
    with svmlab("slides", path, cwd=tmp_path) as server:
        yield server
    assert path.read_bytes() == original


def place(page):
    """Return the slide on show, from 0, and its last step shown, which is -1 at first."""
    return page.evaluate("[Reveal.getSlidePastCount(), Reveal.getIndices().f ?? -1]")


def test_each_key_moves_one_step_and_no_slider(deck, new_page):
    page = new_page()
    open_deck(page, deck.url)
    steps = [
        ("ArrowRight", [1, -1]),
        ("Space", [2, -1]),
        ("PageDown", [2, 0]),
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
        before = slider.inner_text()
        x, y = middle_of(slider.locator(".noUi-handle"))
        drag(page, (x, y), (x + 20, y))
        slider.locator(".noUi-handle").focus()
        moved = slider.inner_text()
        page.keyboard.press(key)
        assert place(page) == [2, -1]
        page.keyboard.press("PageUp")
        assert moved != before
        assert slider.inner_text() == moved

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
    assert notes.locator("main mjx-container").bounding_box()["width"] > 10
    notes.keyboard.press("PageDown")
    expect(notes.locator("footer")).to_contain_text("Next: Steps")
    (first,) = deck.kernels()

    page.reload(wait_until="commit")
    page.locator("#progress").wait_for()
    page.reload()  # The second reload comes while the notebook is still running.
    page.locator("body[data-deck=ready]").wait_for()
    assert place(page) == [1, -1]
    expect(notes.locator("time")).not_to_have_text(re.compile("00:00:0[01]"))
    for key, state in ("b", "black"), ("ArrowRight", "Figure $"), ("o", "overview"):
        notes.keyboard.press(key)
        expect(notes.locator("header b")).to_have_text(re.compile(state))
    for key in "ArrowRight", "Enter", "End":
        notes.keyboard.press(key)
    expect(notes.locator("header b")).to_have_text(re.compile("End $"))
    for keys, slide in ("g 9 Backspace 3 Enter", 2), ("g 1 Escape", 2), ("g 9 9 Enter", 2):
        for key in keys.split():
            notes.keyboard.press(key)
        assert place(page) == [slide, -1]
    notes.keyboard.press("g")
    expect(notes.locator("header b")).to_contain_text("Go to slide")
    notes.keyboard.press(".")
    assert page.evaluate("Reveal.isPaused()")
    until(lambda: len(deck.kernels()) == 1)
    (last,) = deck.kernels()
    assert last != first

    second_tab = page.context.new_page()
    open_deck(second_tab, deck.url + "#/1")
    expect(page.get_by_role("alert")).to_contain_text("Another tab")
    expect(notes.locator("main")).to_contain_text("Another tab")
    expect(second_tab.locator("#stopped")).to_have_count(0)
    (last,) = deck.kernels()

    deck.process.send_signal(signal.SIGINT)
    assert deck.process.wait(30) == 0
    assert not last.is_running()
    expect(second_tab.get_by_role("alert")).to_contain_text("server has gone")
    slider = second_tab.locator(".widget-hslider:visible")
    before = slider.inner_text()
    x, y = middle_of(slider.locator(".noUi-handle"))
    drag(second_tab, (x, y), (x + 40, y))
    assert slider.inner_text() == before
    assert "Traceback" not in deck.output
    assert "eavesdropping" not in deck.output


def jump_at_random(page, rng, count):
    """Go to a slide by its number, or by a click or the keys in the overview. Return which."""
    target = rng.randrange(count)
    way = rng.choice(["number", "click", "keys"])
    if way == "number":
        page.keyboard.press("g")
        page.keyboard.type(str(target + 1))
        page.keyboard.press("Enter")
    elif way == "click":
        page.keyboard.press("o")
        page.locator(".sheet").nth(target).dispatch_event("click")
    else:
        page.keyboard.press("o")
        page.keyboard.press(rng.choice(["ArrowLeft", "ArrowRight", "ArrowDown"]))
        target = place(page)[0]
        page.keyboard.press("Enter")
    until(lambda: not page.evaluate("Reveal.isOverview()"))
    return target


def slide_after(page, key, count):
    """Return the slide that a key should lead to. A step within the slide comes first."""
    slide = place(page)[0]
    steps_left = page.evaluate("Reveal.availableFragments()")
    if key == "PageUp":
        return slide if steps_left["prev"] else max(slide - 1, 0)
    return slide if steps_left["next"] else min(slide + 1, count - 1)


def test_jumps_never_make_a_step_skip_a_slide(new_page, tmp_path):
    rng = random.Random(0)
    kinds = ["slide", *rng.choices(["slide", "subslide", "subslide", "fragment"], k=36)]
    cells = [(f"md:Text {k}", kind) for k, kind in enumerate(kinds)]
    with svmlab("slides", write_notebook(tmp_path / "a.ipynb", *cells), cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        count = page.evaluate("Reveal.getTotalSlides()")
        for _ in range(40):
            target = jump_at_random(page, rng, count)
            assert place(page)[0] == target
            for _ in range(rng.randrange(6)):
                key = rng.choice(["ArrowRight", "n", "Space", "PageUp"])
                target = slide_after(page, key, count)
                page.keyboard.press(key)
                assert place(page)[0] == target


def test_the_first_slide_is_up_while_the_rest_runs(new_page, tmp_path):
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
    cells = "md:# A", "2 + 3", wait, "1 / 0", "md:## B", "6 * 7", "md:## C", ("[][0]", "skip")
    with svmlab("slides", write_notebook(tmp_path / "plain.ipynb", *cells), cwd=tmp_path) as server:
        page = new_page()
        page.goto(server.url)
        expect(page.locator("#progress")).to_contain_text("cell 1 of 5", timeout=60_000)
        expect(present(page)).to_contain_text("5")
        page.keyboard.press("Space")
        (tmp_path / "go").touch()
        expect(present(page)).to_contain_text("42")
        page.locator("body[data-deck=ready]").wait_for()
        assert "plain.ipynb, cell 4 failed with ZeroDivisionError" in server.output
        failures = [sheet.locator(".failed") for sheet in page.locator(".slides .sheet").all()]
        assert [failed.count() for failed in failures] == [1, 0, 1]
        assert "cell 8 failed with IndexError" in failures[2].text_content()
        assert "token" not in page.url


def test_each_lesson_runs_as_it_does_alone(new_page, tmp_path):
    (tmp_path / "other").mkdir()
    slider = "import ipywidgets as w\n_ = w.interact(lambda k: print(name, k), k=(0, 4))"
    spoil = "import math, os\nmath.pi, name, secret = 3, 'first', 1"
    look = "import math, os\nname = 'second'\nprint(math.pi, 'secret' in dir(), os.getcwd()[-5:])"
    write_notebook(tmp_path / "a.ipynb", "md:# A", (spoil, "skip"), slider)
    write_notebook(tmp_path / "dies.ipynb", "md:# Dies", "import os; os._exit(1)", "1")
    write_notebook(tmp_path / "other" / "b.ipynb", "md:# B", look, slider, ("x = 1", "slide"))
    with svmlab("slides", "a.ipynb", "dies.ipynb", "other/b.ipynb", cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        assert "dies.ipynb, cell 2 failed with DeadKernel" in server.output
        assert page.evaluate("Reveal.getTotalSlides()") == 3
        for name in "first", "second":
            expect(present(page)).to_contain_text(f"{name} 2")
            present(page).locator(".noUi-handle").focus()
            for key in "Enter", "ArrowRight":
                page.keyboard.press(key)
            expect(present(page)).to_contain_text(f"{name} 3")
            for _ in range(2):
                page.keyboard.press("PageDown")
        expect(present(page)).to_contain_text("3.141592653589793 False other")

        for kernel in server.kernels():
            kernel.kill()
        expect(present(page).locator(".failed")).to_contain_text("b.ipynb, cell 3 has stopped")


def test_text_printed_in_pieces_is_one_block(new_page, tmp_path):
    cell = "for word in 'one ', 'line\\n', 'two':\n    print(word, end='', flush=True)"
    with svmlab("slides", write_notebook(tmp_path / "own.ipynb", cell), cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        assert page.locator(".output").all_inner_texts() == ["one line\ntwo"]


def test_an_output_that_nothing_can_draw_is_named(new_page, tmp_path):
    chart = "display({'application/vnd.chart+json': {'x': [1, 2]}}, raw=True)"
    with svmlab("slides", write_notebook(tmp_path / "own.ipynb", chart), cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        warning = "own.ipynb, cell 1: Cannot show an output of type application/vnd.chart+json"
        expect(present(page).locator(".failed")).to_contain_text(warning)
        until(lambda: warning in server.output)

        page.evaluate(DRAW_WITH_A_BROKEN_RENDERER)
        note = "Slide 1 (no title): An output could not be drawn. Error: Broken"
        expect(present(page).locator(".failed").last).to_have_text(note)


def test_a_macro_works_wherever_it_was_defined(new_page, tmp_path):
    path = write_notebook(
        tmp_path / "own.ipynb",
        (r"md:$\newcommand{\skipped}[1]{1#1} \text{hush}$", "skip"),
        (r"md:$\def\earlier{3}$ First", "slide"),
        (r"md:$$\DeclareMathOperator*{\spoken}{4}$$", "notes"),
        (r"md:$\skipped{2} \earlier \spoken$", "slide"),
        (r"md:$\renewcommand\earlier{5}$ `\def\spoken{0}`", "skip"),
        (r"md:$\earlier \spoken$ costs \$5 or \(\$10\)", "slide"),
    )
    with svmlab("slides", path, cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url + "#/2")
        formula = present(page).locator(".piece mjx-container")
        expect(formula).to_have_text(re.compile(r"^5\W*4$"))
        expect(present(page)).to_contain_text("costs $5 or ($10)")
        page.keyboard.press("PageUp")
        expect(formula).to_have_text(re.compile(r"^123\W*4$"))
        assert "hush" not in page.content()


def test_text_for_the_audience_and_a_vote(new_page, tmp_path):
    option = '<details name="q"><summary>{}</summary>\n\n> {} Because.\n\n</details>\n\n'
    question = "md:Which?\n\n" + option.format("A", "✗") + option.format("B", "✓")
    prose = "md:Prose. $$x = 7 \\tag{1.1}$$"
    cells = (prose, "notes"), (question, "subslide"), ("md:End", "slide")
    path = write_notebook(tmp_path / "own.ipynb", *cells)
    notebook = nbformat.read(path, 4)
    notebook.cells[0].metadata.slides = ["## Title\n\n(1.1)", "Afterwards"]
    notebook.cells[1].metadata.slides = ["### Vote"]
    nbformat.write(notebook, path)
    with svmlab("slides", path, cwd=tmp_path) as server:
        page = new_page()
        open_deck(page, server.url)
        slide = present(page)
        assert page.evaluate("Reveal.getTotalSlides()") == 3
        expect(slide.locator(".piece mjx-container")).to_contain_text("7")
        assert "Prose" not in slide.inner_text()

        shown = slide.locator(".piece details[open]")
        page.keyboard.press("End")
        page.keyboard.press("PageUp")
        assert place(page) == [1, -1]
        expect(shown).to_have_count(0)
        page.keyboard.press("PageUp")
        expect(slide.get_by_text("Afterwards")).to_be_hidden()
        page.keyboard.press("Space")
        expect(slide.get_by_text("Afterwards")).to_be_visible()

        to_the_answer = [("Space", []), ("Space", ["B"])]
        away_and_back = [("Space", []), ("PageUp", []), ("Space", ["B"]), ("PageUp", [])]
        for key, opened in to_the_answer + away_and_back:
            page.keyboard.press(key)
            expect(shown.locator("summary")).to_have_text(opened)
        slide.locator(".piece summary").first.click()
        expect(shown).to_contain_text("✗")
