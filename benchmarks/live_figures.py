"""Time `explore.classifier` against the usual interact + matplotlib + scikit-learn figure.

Run with `make bench-live`. The figures show the same data in headless Chromium. The usual one is
timed twice: in plain JupyterLab, which the ratios refer to, and under `svmlab start`, whose server
settings speed it up too.

The clock runs in the page, from dispatching an input event to the first animation frame after the
new picture is in place. Latency is the median over single inputs to a figure at rest. The frame
rate counts the screen's refreshes that show a new picture, in two browsers. One refreshes at 60 Hz
and delivers a move for each refresh, as browsers do. The other has no such limit, and its moves
come at the 125 Hz of a USB mouse.

The figures take turns, so that a slow spell of the machine falls on all of them. Playwright lets go
of the browser while the clock runs. Attached, it has every websocket message copied to it.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import driving
import numpy as np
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

TAPS, PAUSE, SUSTAIN = 5, 0.7, 4.0  # single inputs; seconds before each; seconds of steady input
MEASURE = """(area, {x, y, radius, sliding, capped, taps, pause, sustain}) => {
    const sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
    const canvas = area.querySelector(".svmlab-live");
    let count = 0, waiting = null, due = false;
    const seen = () => {
        if (!due) requestAnimationFrame(() => { due = false; count++; waiting?.(); });
        due = true;
    };
    const watcher = new MutationObserver(seen);
    if (canvas) watcher.observe(canvas, {attributeFilter: ["data-frame"]});
    else area.addEventListener("load", seen, true);
    // A point goes round a circle. A knob goes to and fro, fast enough for a new value each time.
    const move = (phase) => {
        const across = sliding ? Math.asin(Math.sin(phase)) / (Math.PI / 2) : Math.sin(phase);
        const at = {clientX: x + radius * across, clientY: y, bubbles: true, buttons: 1};
        if (sliding) document.documentElement.dispatchEvent(new MouseEvent("mousemove", at));
        else canvas.dispatchEvent(new PointerEvent("pointermove", {
            ...at, pointerId: 1, clientY: y + radius * Math.cos(phase)}));
    };
    window.measured = (async () => {
        const latencies = [];
        for (let i = 0; i < taps; i++) {
            await sleep(pause);
            const start = performance.now();
            await new Promise((done) => { waiting = done; move(i % 2 ? 0 : 0.3); });
            latencies.push(performance.now() - start);
        }
        await sleep(pause);
        const began = performance.now();
        let moving = true;
        const step = () => moving && move(0.0048 * (performance.now() - began));
        const refresh = () => { step(); if (moving) requestAnimationFrame(refresh); };
        const timer = capped ? refresh() : setInterval(step, 8);
        await sleep(pause); // Counting the wait for the first picture would wrong a slow figure.
        const [first, start] = [count, performance.now()];
        await sleep(sustain);
        const rate = (1000 * (count - first)) / (performance.now() - start);
        moving = false;
        clearInterval(timer);
        move(0);
        await sleep(pause);
        watcher.disconnect();
        area.removeEventListener("load", seen, true);
        return [latencies, rate];
    })();
}"""
OUTPUT = ".jp-Cell-outputArea:visible"
# Each row of the table: its notebook, and the slider to move if not a point.
FIGURES = {
    "`interact`, in `jupyter lab`": ("stock", "x"),
    "`interact`, in `svmlab start`": ("usual", "x"),
    "svmlab, drag": ("ours", None),
    "svmlab, C slider": ("ours", "C"),
    "svmlab, γ slider": ("ours", "γ"),
}


class Browser:
    """A headless Chromium that goes on running while Playwright is not attached to it."""

    def __init__(self, playwright: Playwright, port: str, capped: bool) -> None:
        self.capped = capped
        self._connect = lambda: playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        self._link = self._connect()

    def open(self, server: driving.Server, folder: Path, name: str, source: str) -> None:
        """Run a notebook of one cell in a new tab, and wait for its figure."""
        name += "-capped" * self.capped
        driving.write_notebook(folder / f"{name}.ipynb", source)
        page, token = self._link.contexts[0].new_page(), server.url.partition("?")[2]
        path = f"/lab/workspaces/{name}/tree/{name}.ipynb?{token}"
        driving.open_in_lab(page, server.address(path))
        driving.menu(page, "Run", "Run All Cells")
        page.locator(OUTPUT).locator(".svmlab-live, .jupyter-widgets img").wait_for()
        page.locator(OUTPUT).scroll_into_view_if_needed()

    def tab(self, name: str) -> Page:
        (page,) = (p for p in self._link.contexts[0].pages if f"/workspaces/{name}" in p.url)
        page.bring_to_front()
        return page

    def leave_alone(self, seconds: float) -> None:
        self._link.close()
        time.sleep(seconds)
        self._link = self._connect()


@contextmanager
def chromium(playwright: Playwright, *, capped: bool) -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = "--headless --no-first-run --disable-background-networking --window-size=1280,1200"
        flags += " --disable-component-update --disable-sync --remote-debugging-port=0"
        flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
        flags += " --disable-frame-rate-limit" * (not capped)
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
                yield Browser(playwright, address.read_text().split()[0], capped)
            finally:
                process.terminate()


def measure(browser: Browser, name: str, slider: str | None) -> tuple[list[float], float]:
    """Return the latencies in ms and the frame rate, for a slider or else a dragged point."""
    page = browser.tab(name)
    area = page.locator(OUTPUT)
    if slider:
        control = area.locator(".widget-hslider").filter(has=page.get_by_text(slider, exact=True))
        knob = control.locator(".noUi-handle").bounding_box()
        x, y = grip = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
        radius = 0.3 * control.locator(".noUi-base").bounding_box()["width"]
    else:
        # Circling the middle of the picture takes the point across the boundary again and again.
        canvas = area.locator(".svmlab-live")
        box, grip = canvas.bounding_box(), driving.handles(canvas)[0]
        x, y, radius = box["x"] + 0.42 * box["width"], box["y"] + box["height"] / 2, 70
    page.mouse.move(*grip)
    page.mouse.down()
    taps = TAPS * browser.capped
    path = {"x": x, "y": y, "radius": radius, "sliding": bool(slider), "capped": browser.capped}
    area.evaluate(MEASURE, path | {"taps": taps, "pause": PAUSE, "sustain": SUSTAIN})
    browser.leave_alone(taps * (PAUSE + 0.3) + 3 * PAUSE + SUSTAIN)
    page = browser.tab(name)
    latencies, rate = page.evaluate("window.measured")
    page.mouse.down()
    page.mouse.up()
    if name == "ours":  # Every turn starts from the same data and settings.
        page.get_by_role("button", name="Reset", exact=True).click()
        page.wait_for_timeout(1000 * PAUSE)
    return latencies, rate


def compare(n: int, rounds: int) -> dict[str, list[list[float]]]:
    """Return each figure's latency and two frame rates on n points, for every round."""
    with ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2)]
        lab = "jupyterlab", "--ip=127.0.0.1", "--allow-root", "--LabApp.news_url=None"
        stock = stack.enter_context(driving.serve(*lab, cwd=folders[0]))
        course = stack.enter_context(driving.svmlab("start", ".", cwd=folders[1]))
        browsers = [stack.enter_context(chromium(playwright, capped=c)) for c in (True, False)]
        for browser in browsers:
            browser.open(stock, folders[0], "stock", USUAL.format(n=n))
            browser.open(course, folders[1], "usual", USUAL.format(n=n))
            browser.open(course, folders[1], "ours", OURS.format(n=n))
        results: dict[str, list[list[float]]] = {label: [] for label in FIGURES}
        for _ in range(rounds):
            for label, figure in FIGURES.items():
                (latencies, capped), (_, free) = (measure(b, *figure) for b in browsers)
                results[label].append([statistics.median(latencies), capped, free])
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--points", type=int, nargs="+", default=[60, 600])
    arguments = parser.parse_args()
    print(
        "| Points | Figure | Latency | Ratio | Frames at 60 Hz | Ratio | No limit | Ratio | Range |"
    )
    print("|--:|---|--:|--:|--:|--:|--:|--:|--:|")
    for n in arguments.points:
        results = compare(n, arguments.rounds)
        slow, *rates = np.median(next(iter(results.values())), axis=0)
        usual = max(rates)  # The peer is credited with its better browser.
        for label, runs in results.items():
            (ms, capped, free), frees = np.median(runs, axis=0), [run[2] for run in runs]
            cells = [str(n), label, f"{ms:.0f} ms", f"{ms / slow:.2f}"]
            cells += [f"{rate:.1f} | {rate / usual:.1f}" for rate in (capped, free)]
            print("|", " | ".join(cells), f"| {min(frees):.0f}–{max(frees):.0f} |", flush=True)


if __name__ == "__main__":
    main()
