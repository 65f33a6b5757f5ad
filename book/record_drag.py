"""Record the front page's animation: a real drag in JupyterLab, a screenshot at each step."""

import io
import math
import tempfile
from pathlib import Path

import driving
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from svmlab import SVC, datasets

CELL = """\
from svmlab import datasets, explore
X, y = datasets.penguins()
explore.classifier(X[::5], y[::5], kernel="linear", C=10)"""
# A screenshot leaves the pointer out, so the page draws one.
POINTER = """() => {
    const arrow = document.body.appendChild(document.createElement("div"));
    arrow.style = "position: fixed; z-index: 9999; pointer-events: none; line-height: 0";
    arrow.innerHTML = `<svg width="18" height="26"><path fill="white" stroke="black"
        stroke-width="1.5" d="M1 1v19l5-4 3 8 4-2-4-7h7z"/></svg>`;
    addEventListener("pointermove", (event) => {
        arrow.style.left = `${event.clientX}px`;
        arrow.style.top = `${event.clientY}px`;
    }, true);
}"""
STEPS = 48


def record(page: Page) -> list[Image.Image]:
    """Lead a support vector round a loop that crosses the margin."""
    canvas = page.locator("canvas.svmlab-live")
    X, y = (part[::5] for part in datasets.penguins())
    x0, y0 = driving.handles(canvas)[SVC(kernel="linear", C=10).fit(X, y).support_[0]]
    page.evaluate(POINTER)
    page.mouse.move(x0, y0)
    page.mouse.down()
    pictures = []
    for step in range(1, STEPS + 1):
        turn = 2 * math.pi * step / STEPS
        page.mouse.move(x0 + 60 * math.sin(turn), y0 + 45 * (1 - math.cos(turn)))
        page.wait_for_timeout(600)  # The finer frame comes once the pointer rests.
        pictures.append(Image.open(io.BytesIO(canvas.screenshot())).convert("RGB"))
    return pictures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        with driving.svmlab("start", cwd=Path(name)) as server:
            driving.write_notebook(Path(name) / "my-course" / "drag.ipynb", CELL)
            browser = playwright.chromium.launch(executable_path=driving.find_chromium())
            page = browser.new_page(viewport={"width": 1400, "height": 1000})
            driving.open_in_lab(page, server.url.replace("00_start_here", "drag"))
            driving.menu(page, "Run", "Run All Cells")
            pictures = record(page)
        palette = pictures[STEPS // 2].quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
        target = Path(__file__).parents[1] / "docs" / "drag.gif"
        first.save(target, save_all=True, append_images=rest, duration=80, loop=0)
