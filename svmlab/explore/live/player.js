// A live figure with no kernel: of the frames that recording.py made, show the one that is nearest
// to what the reader does. The page has, for each figure:
//   <div class="svmlab-recorded" data-recording="NAME" data-src="NAME.js"><img alt="…"></div>

const arrivals = new Map();
window.svmlabRecording = (name, packed) => arrivals.get(name)(packed);

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt());
const shortly = (value) => String(Number(value.toPrecision(4))).replace("-", "−");

function leastBy(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

// Return how many things, other than `what`, have been moved differently in two frames.
function unlike({ made: a }, { made: b }, what) {
  return Object.keys({ ...a, ...b }).filter((k) => k !== String(what) && a[k] !== b[k]).length;
}

// A page opened from a disk cannot fetch, but it can load a script.
async function loadRecording({ recording, src }) {
  const packed = await new Promise((resolve, onerror) => {
    arrivals.set(recording, resolve);
    document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
  });
  const zipped = new Blob([bytesOf(packed)]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json();
}

class Player {
  #held = -1;
  #pressed = null;
  #updates = []; // for each control, what brings it into line with the frame

  constructor(root) {
    const poster = root.querySelector("img");
    const stage = part("div", "svmlab-canvas", part("div", "svmlab-wide", root));
    this.canvas = Object.assign(part("canvas", "svmlab-live", stage), { width: 800, height: 440 });
    this.canvas.dataset.frame = 0;
    stage.append(poster);
    this.hands = new Hands(this.canvas, poster.alt, "", (...event) => this.#obey(...event));
    this.readout = part("p", "svmlab-readout", root);
    this.bar = part("div", "svmlab-bar", root);
    this.caption = part("p", "svmlab-caption", root);
    Object.assign(this, { root, poster, stage });
  }

  async start() {
    const recording = await loadRecording(this.root.dataset);
    Object.assign(this, { frames: recording.frames, steps: recording.steps });
    for (const frame of this.frames) {
      const clicks = frame.moves.filter(([, to]) => to === null);
      const others = frame.moves.filter(([, to]) => to !== null);
      frame.made = Object.fromEntries(others.map(([what, to]) => [what, JSON.stringify(to)]));
      if (clicks.length) frame.made.clicks = clicks.map(([what]) => what).join();
    }
    this.painter = new Painter(this.canvas);
    const { handles } = this.frames[0];
    this.halos = handles.map((at) => at && part("div", "svmlab-halo", this.stage));
    this.clicked = this.frames.some(({ made }) => made.clicks);
    this.hands.moreKeys = this.clicked ? "Enter picks it." : "";
    recording.controls.forEach((control) => this.#addControl(control));
    recording.buttons.forEach((name) => this.#addButton(name, () => this.#click(name)));
    this.#addButton("Reset", () => this.#show(this.frames[0]));

    const verb = this.clicked ? "Click" : "Drag";
    this.invitation = handles.some(Boolean) ? `${verb} what has a dotted halo. ` : "";
    this.invitation += "These are recorded fits, so one move may undo another. ";
    this.invitation += "In the notebook, everything moves freely.";
    this.#show(this.frames[0]);
    await this.painter.setBackdrop(bytesOf(recording.backdrop));
    this.poster.remove();
    // A finger on a handle drags it. Anywhere else, it scrolls or zooms the page.
    const onHandle = ({ changedTouches: [{ clientX, clientY }] }) =>
      this.hands.nearest(this.hands.locate({ clientX, clientY, pointerType: "touch" })) >= 0;
    this.canvas.addEventListener("touchstart", (e) => onHandle(e) && e.preventDefault(), {
      passive: false,
    });
  }

  #show(frame) {
    this.caption.textContent = this.invitation;
    if (frame !== this.frame) {
      this.frame = frame;
      const numbers = Float32Array.from(frame.changes);
      for (let i = 2; i < numbers.length; i++) numbers[i] += numbers[i - 2];
      this.painter.setFrame(frame.shapes, numbers.map((steps) => steps / this.steps));
      this.readout.textContent = frame.readout.replace(/ {2,}/g, "; ");
      frame.handles.forEach((at, k) => at && placeAt(this.halos[k], at));
    }
    this.hands.shown(frame, this.#held < 0);
    this.#updates.forEach((update) => update(frame));
  }

  // Return the frames that differ only in `what`, and are as like the present one as there are.
  #alternatives(what) {
    const moved = this.frames.filter(({ made }) => what in made);
    const model = leastBy(moved, (frame) => unlike(frame, this.frame, what));
    return model ? this.frames.filter((frame) => !unlike(frame, model, what)) : [];
  }

  #obey(phase, event) {
    if (!this.frame) return;
    const { hands } = this;
    const nearest = (frames, k) => leastBy(frames, (f) => hands.distance(f.handles[k], event));
    if (phase === "down") {
      [this.#held, this.#pressed] = [hands.nearest(event), event];
      if (this.#held < 0) return;
      hands.chosen = this.#held;
      this.choices = this.#alternatives(this.#held);
      if (this.clicked) this.#click(this.#held);
    } else if (phase === "move" && this.#held >= 0 && this.choices.length) {
      this.#show(nearest(this.choices, this.#held));
    } else if (phase === "up") {
      const { x, y } = this.#pressed;
      const tapped = this.#held < 0 && !event.cancelled && hands.distance([x, y], event) < 0.01;
      this.#held = -1;
      // A tap sends the last handle there, if it has been recorded nearby.
      const k = hands.handles[hands.chosen] ? hands.chosen : hands.handles.findIndex(Boolean);
      const there = tapped && nearest(this.#alternatives(k), k);
      if (there && hands.distance(there.handles[k], event) < 0.05) this.#show(there);
      else hands.shown(this.frame, true);
    } else if (phase === "nudge") this.#nudge(event);
    else if (phase === "key" && event.key === "Enter" && this.clicked) this.#click(event.handle);
  }

  #nudge({ handle, by: [dx, dy] }) {
    const [x, y] = this.frame.handles[handle];
    const length = Math.hypot(dx, dy);
    const offset = ({ handles: { [handle]: at } }) => [at[0] - x, (at[1] - y) * this.hands.aspect];
    const ahead = (frame) => (offset(frame)[0] * dx + offset(frame)[1] * dy) / length;
    const aside = (frame) => Math.abs(offset(frame)[0] * dy - offset(frame)[1] * dx) / length;
    const onward = this.#alternatives(handle).filter((frame) => ahead(frame) > 0.002);
    const wanted = length > 1 ? 0.08 : 0;
    const cost = (frame) => Math.abs(ahead(frame) - wanted) + 3 * aside(frame);
    if (onward.length) this.#show(leastBy(onward, cost));
  }

  #click(what) {
    const clicks = [...this.frame.moves.map(([earlier]) => earlier), what].join();
    const next = this.frames.find(({ made }) => made.clicks === clicks);
    if (next) return this.#show(next);
    const end = "That was not recorded. Press Reset, or go on in the notebook.";
    this.caption.textContent = this.hands.voice.textContent = end;
  }

  #addButton(textContent, onclick) {
    Object.assign(part("button", "", this.bar), { type: "button", textContent, onclick });
  }

  #addControl({ name, text, kind }) {
    const label = part("label", `svmlab-${kind}`, this.bar);
    part("span", "", label).textContent = text;
    const input = part(kind === "select" ? "select" : "input", "", label);
    const values = [...new Set(this.frames.map((frame) => frame.values[name]))];
    if (kind === "select") input.append(...values.map((value) => new Option(value)));
    else input.type = kind;
    if (kind === "range") input.max = values.sort((a, b) => a - b).length - 1;
    const number = kind === "range" && part("span", "svmlab-number", label);
    input.setAttribute("aria-label", text);

    const place = (frame) => values.indexOf(frame.values[name]);
    input.oninput = () => {
      let wanted = kind === "select" ? input.selectedIndex : Number(input.value);
      if (kind === "checkbox") wanted = values.indexOf(input.checked);
      const fitting = this.frames.filter((frame) => place(frame) === wanted);
      this.#show(leastBy(fitting, (frame) => unlike(frame, this.frame, name)));
    };
    this.#updates.push((frame) => {
      input.disabled = frame.off.includes(name);
      if (kind === "checkbox") input.checked = frame.values[name];
      else if (kind === "select") input.selectedIndex = place(frame);
      else {
        input.value = place(frame);
        input.setAttribute("aria-valuetext", (number.textContent = shortly(frame.values[name])));
      }
    });
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const root of document.querySelectorAll(".svmlab-recorded")) {
    const player = new Player(root);
    const failed = () => (player.caption.textContent = "This figure's recording did not load.");
    const watcher = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        watcher.disconnect();
        player.start().catch(failed);
      },
      { rootMargin: "300px" },
    );
    watcher.observe(root);
  }
});
