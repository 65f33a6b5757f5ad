"""Time `explore.classifier` against the usual interact + matplotlib + scikit-learn figure.

Run with `make bench-live`. The figures show the same data in headless Chromium. The usual one is
timed twice: in plain JupyterLab, which the ratios refer to, and under `svmlab start`, whose server
settings speed it up too.

The clock runs in the page, from dispatching an input event to the first animation frame after the
new picture is in place. Latency is the median over single inputs to a figure at rest. The frame
rate counts new pictures while input arrives at 60 Hz, and again at 120 Hz. A browser delivers a
mouse's moves at its screen's rate, and no figure can answer more often than it is asked.

Playwright lets go of the browser while the clock runs. Attached, it has every websocket message
copied to it, which no student's browser does.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import driving
from playwright.sync_api import Page, Playwright, sync_playwright

SETUP = """\
import matplotlib.pyplot as plt, numpy as np, sklearn.svm
from ipywidgets import FloatSlider, interact
from svmlab import datasets, explore
X, y = datasets.moons({n}, noise=0.5)
"""
OURS = SETUP + "explore.classifier(X, y, C=3, gamma=0.5)"
USUAL = (
    SETUP
    + """
x1, x2 = np.meshgrid(np.linspace(-5, 5, 96), np.linspace(-3, 3, 64))

@interact(x=FloatSlider(0, min=-3, max=3, step=0.001))
def usual(x):
    X[0, 0] = x
    model = sklearn.svm.SVC(C=3, gamma=0.5).fit(X, y)
    f = model.decision_function(np.c_[x1.ravel(), x2.ravel()]).reshape(x1.shape)
    plt.figure(figsize=(8, 4.4))
    plt.contourf(x1, x2, f > 0, alpha=0.1)
    plt.contour(x1, x2, f, [-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
    plt.scatter(*X.T, c=y)
    plt.scatter(*model.support_vectors_.T, s=150, facecolors="none", edgecolors="k")
    plt.show()
"""
)

MEASURE = """(area, [x, y, radius, sliding]) => { window.measured = (async () => {
    const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    const canvas = area.querySelector("canvas");
    let count = 0, waiting = null, phase = 0;
    const seen = () => requestAnimationFrame(() => { count++; waiting?.(); });
    const watcher = new MutationObserver(seen);
    if (canvas) watcher.observe(canvas, {attributeFilter: ["data-frame"]});
    else area.addEventListener("load", seen, true);
    const move = (step) => {
        phase += step;
        const at = {clientX: x + radius * Math.sin(phase), clientY: y, bubbles: true, buttons: 1};
        if (sliding) document.documentElement.dispatchEvent(new MouseEvent("mousemove", at));
        else canvas.dispatchEvent(new PointerEvent("pointermove", {
            ...at, pointerId: 1, clientY: y + radius * Math.cos(phase)}));
    };
    const latencies = [];
    for (let i = 0; i < 9; i++) {
        await sleep(700);
        const start = performance.now();
        await new Promise((done) => { waiting = done; move(i % 2 ? -0.3 : 0.3); });
        latencies.push(performance.now() - start);
    }
    const rates = [];
    for (const hz of [60, 120]) {
        await sleep(700);
        const [first, start] = [count, performance.now()];
        const input = setInterval(move, 1000 / hz, 4.8 / hz);
        await sleep(5000);
        clearInterval(input);
        rates.push((1000 * (count - first)) / (performance.now() - start));
    }
    watcher.disconnect();
    return [latencies, ...rates];
})(); }"""
OUTPUT = ".jp-Cell-outputArea:visible"


class Browser:
    """A headless Chromium that goes on running while Playwright is not attached to it."""

    def __init__(self, playwright: Playwright, port: str) -> None:
        self._connect = lambda: playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        self._link = self._connect()

    @property
    def page(self) -> Page:
        return self._link.contexts[0].pages[0]

    def leave_alone(self, seconds: float) -> None:
        self._link.close()
        time.sleep(seconds)
        self._link = self._connect()


@contextmanager
def chromium() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = "--headless --no-first-run --disable-background-networking --window-size=1280,1200"
        flags += " --disable-component-update --disable-sync --remote-debugging-port=0"
        flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [
            driving.find_chromium(),
            *flags.split(),
            f"--user-data-dir={profile}",
            "about:blank",
        ]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                address = Path(profile, "DevToolsActivePort")
                while process.poll() is None and not (address.exists() and address.read_text()):
                    time.sleep(0.1)
                with sync_playwright() as playwright:
                    yield Browser(playwright, address.read_text().split()[0])
            finally:
                process.terminate()


def measure(browser: Browser, slider: str | None) -> tuple[float, ...]:
    """Return the latency in ms and the frame rates, for a slider or else a dragged point."""
    page, area = browser.page, browser.page.locator(OUTPUT)
    if slider:
        control = area.locator(".widget-hslider").filter(has=page.get_by_text(slider, exact=True))
        knob = control.locator(".noUi-handle").bounding_box()
        grip = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
        centre, radius = grip, 0.3 * control.locator(".noUi-base").bounding_box()["width"]
    else:
        # Circling the middle of the picture takes the point across the boundary again and again.
        box, grip = (
            area.locator("canvas").bounding_box(),
            driving.handles(area.locator("canvas"))[0],
        )
        centre, radius = (box["x"] + 0.42 * box["width"], box["y"] + box["height"] / 2), 70
    page.mouse.move(*grip)
    page.mouse.down()
    area.evaluate(MEASURE, [*centre, radius, bool(slider)])
    browser.leave_alone(21)
    latencies, *rates = browser.page.evaluate("window.measured")
    browser.page.mouse.down()
    browser.page.mouse.up()
    return statistics.median(latencies), *rates


def run(page: Page, server: driving.Server, notebook: Path, source: str) -> None:
    """Open a notebook of one cell, run it, and wait for its figure."""
    driving.write_notebook(notebook, source)
    token = server.url.partition("?")[2]
    driving.open_in_lab(page, server.address(f"/lab/tree/{notebook.name}?{token}&reset"))
    driving.menu(page, "Run", "Run All Cells")
    area = page.locator(OUTPUT)
    area.locator("canvas, .jupyter-widgets img").wait_for()
    area.scroll_into_view_if_needed()


def compare(browser: Browser, folder: Path, n: int) -> dict[str, tuple[float, ...]]:
    """Return every figure's results on n points."""
    results = {}
    stock = "jupyterlab", "--ip=127.0.0.1", "--allow-root", "--LabApp.news_url=None"
    with driving.serve(*stock, cwd=folder) as server:
        run(browser.page, server, folder / "stock.ipynb", USUAL.format(n=n))
        results["`interact`, in `jupyter lab`"] = measure(browser, "x")
    with driving.svmlab("start", ".", cwd=folder) as server:
        run(browser.page, server, folder / "usual.ipynb", USUAL.format(n=n))
        results["`interact`, in `svmlab start`"] = measure(browser, "x")
        run(browser.page, server, folder / "ours.ipynb", OURS.format(n=n))
        for label, slider in ("drag", None), ("C slider", "C"), ("γ slider", "γ"):
            results[f"svmlab, {label}"] = measure(browser, slider)
    return results


def medians(browser: Browser, n: int, rounds: int) -> dict[str, list[float]]:
    """Return the median of each result, over rounds in which the figures take turns."""
    runs = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(compare(browser, Path(folder), n))
    return {
        label: [statistics.median(v) for v in zip(*(run[label] for run in runs), strict=True)]
        for label in runs[0]
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    print("| Points | Figure | Latency | Ratio | Frames at 60 Hz | Ratio | At 120 Hz | Ratio |")
    print("|--:|---|--:|--:|--:|--:|--:|--:|")
    with chromium() as browser:
        for n in 60, 600:
            results = medians(browser, n, rounds)
            slow, *usual = next(iter(results.values()))
            for label, (ms, *rates) in results.items():
                cells = [str(n), label, f"{ms:.0f} ms", f"{ms / slow:.2f}"]
                cells += [f"{a:.1f} | {a / b:.1f}" for a, b in zip(rates, usual, strict=True)]
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
