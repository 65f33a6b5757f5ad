"""Work the book's figures, which have no kernel. `make test-book` builds it first."""

import base64
import gzip
import json
import re

import nbformat
import numpy as np
import pytest
from chapters import BOOK, bring, open_chapter
from driving import Finger, frames, handles, pixels, readout, until
from figures import drag as drag_live
from painting import colours_of, open_painter, painted

from svmlab import datasets, explore
from svmlab._support import course

pytestmark = pytest.mark.book
PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def recording(name):
    packed = re.search(r'"([^"]+)"\);', (BOOK / "_static" / f"{name}.js").read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def place(canvas, at):
    box = canvas.bounding_box()
    return box["x"] + at[0] * box["width"], box["y"] + (1 - at[1]) * box["height"]


def reach(page, figure, recorded, wanted):
    """Make the moves that lead to a frame, by finger."""
    canvas = bring(figure)
    finger = Finger(page)
    controls = {control["name"]: control for control in recorded["controls"]}
    for what, to in wanted["moves"]:
        if what in controls:
            field = figure.get_by_label(controls[what]["text"], exact=True)
            values = sorted({frame["values"][what] for frame in recorded["frames"]})
            if controls[what]["kind"] == "range":
                field.fill(str(values.index(wanted["values"][what])))
            elif controls[what]["kind"] == "select":
                field.select_option(to)
            else:
                field.set_checked(to)
        elif isinstance(what, str):
            figure.get_by_role("button", name=what, exact=True).tap()
        else:
            movable = [k for k, at in enumerate(wanted["handles"]) if at]
            start = handles(bring(figure))[movable.index(what)]
            finger.drag(start, start if to is None else place(canvas, wanted["handles"][what]))


def follows(frame, moves):
    """Whether the frame is what those moves, and no others, lead to."""
    made = dict(frame["moves"])
    now = frame["values"] | made
    return made.keys() <= moves.keys() and all(now.get(what) == to for what, to in moves.items())


@pytest.mark.parametrize("lesson", course.lessons(), ids=lambda path: path.stem)
def test_each_figure_moves_and_reaches_its_answer_on_a_phone(lesson, new_page):
    page = new_page(**PHONE)
    cells = nbformat.read(lesson, 4).cells
    live = [k for k, cell in enumerate(cells) if "Live figure." in str(cell.get("outputs"))]
    figures = open_chapter(page, lesson.stem)
    assert len(figures) == len(live) > 0
    for figure, k, end in zip(figures, live, [*live[1:], len(cells)], strict=True):
        recorded = recording(figure.get_attribute("data-recording"))
        first, *others = recorded["frames"]
        answers = [cell.metadata.moves for cell in cells[k:end] if cell.metadata.get("moves")]
        targets = [max(others, key=lambda frame: frame["readout"] != first["readout"])]
        for moves in answers:
            fitting = [frame for frame in others if follows(frame, dict(moves))]
            assert fitting, f"{moves} is not recorded"
            targets.append(fitting[0])
        for target in targets:
            canvas = bring(figure)
            figure.get_by_role("button", name="Reset").tap()
            before = pixels(canvas)
            reach(page, figure, recorded, target)
            assert readout(canvas).endswith(target["readout"]), target["moves"]
            assert pixels(canvas) != before
            in_text = figure.locator(".svmlab-readout").text_content()
            assert not re.search(r"[:,;];|; *$", in_text)


@pytest.mark.parametrize(
    "order", [(2, 3, 5, 6, 4, 0), (4, 0, 6, 2, 1, 5, 3), (1, 0, 4, 2, 3, 5, 6)]
)
def test_the_bars_of_the_dual_close_the_gap_in_any_order(order, new_page):
    page = new_page()
    figure = open_chapter(page, "04_dual")[2]
    recorded = recording(figure.get_attribute("data-recording"))
    assert not [frame for frame in recorded["frames"] if re.search(r"\d{6}", frame["readout"])]
    best = next(frame for frame in recorded["frames"] if "gap 0.000" in frame["readout"])
    canvas = bring(figure)
    # A bar that is moved rescales the other class, so the tall ones may need a second touch.
    for bar in *order, *(bar for bar in order if bar in (0, 1, 4)):
        page.mouse.move(*handles(canvas)[bar])
        page.mouse.down()
        page.mouse.move(*place(canvas, best["handles"][bar]))
        page.mouse.up()
    assert "closed" in readout(canvas)


def test_a_recorded_frame_is_the_live_one(new_page, browser):
    painting_page = open_painter(browser)
    page = new_page(device_scale_factor=2)
    figure = open_chapter(page, "06_slack_variables")[1]
    recorded = recording(figure.get_attribute("data-recording"))
    canvas = bring(figure)
    seen = set()
    drags = [frame for frame in recorded["frames"] if 4 in dict(frame["moves"])]
    for frame in drags[::30]:
        X, y = datasets.seven_points()
        live = explore.soft_margin(X, y, C=recorded["frames"][0]["values"]["C"])
        ((header, buffers),) = drag_live(live, X[4], dict(frame["moves"])[4])
        movable = [k for k, at in enumerate(frame["handles"]) if at]
        page.mouse.move(*handles(canvas)[movable.index(4)])
        page.mouse.down()
        page.mouse.move(*place(canvas, frame["handles"][4]))
        page.mouse.up()
        assert readout(canvas).endswith(live.readout)
        backdrop = live.render_backdrop(density=2)
        expected = painted(painting_page, header["shapes"], buffers[0], backdrop)
        gap = np.abs(colours_of(pixels(canvas)) - expected)
        assert gap.mean() < 0.3
        seen.add(live.readout)
    assert len(seen) > 3


def test_a_recording_loads_only_when_it_is_near(new_page):
    page = new_page(**PHONE)
    loaded = []
    page.on("request", lambda request: loaded.extend(re.findall(r"/(03-[\w-]+)\.js$", request.url)))
    figures = open_chapter(page, "03_lagrangian")
    assert loaded == []
    bring(figures[1])
    assert loaded == [figures[1].get_attribute("data-recording")]


def test_a_finger_beside_the_handles_scrolls_the_page(new_page):
    page = new_page(**PHONE)
    (figure,) = open_chapter(page, "02_primal")
    canvas = bring(figure)
    top = page.evaluate("scrollY")
    shown = frames(canvas)
    x, y = handles(canvas)[0]
    Finger(page).drag((x, y), (x, y + 30))
    assert page.evaluate("scrollY") == top
    assert frames(canvas) > shown
    before = readout(canvas)
    Finger(page).drag(place(canvas, (0.9, 0.2)), place(canvas, (0.9, 0.9)))
    until(lambda: page.evaluate("scrollY") > top + 50)
    assert readout(canvas) == before


def test_by_keyboard(new_page):
    page = new_page()
    (figure,) = open_chapter(page, "02_primal")
    canvas = bring(figure)
    before = handles(canvas)
    canvas.focus()
    for key in "n", "ArrowRight", "Shift+ArrowDown", "Shift+ArrowDown":
        page.keyboard.press(key)
    after = handles(canvas)
    assert after[0] == before[0]
    assert after[1][0] > before[1][0] + 10
    ring = figure.locator(".svmlab-chosen").bounding_box()
    assert (ring["x"] + 18, ring["y"] + 18) == pytest.approx(after[1], abs=1)
    assert readout(canvas).endswith(figure.get_by_role("status").text_content())
