// Sort the notebook's cells into slides, and make one key press one step.

window.voila_heartbeat = () => {}; // Voilà calls this while a slow cell runs.

const deck = {
  progress(done) {
    const bar = document.querySelector("#progress progress");
    bar.value = done;
    bar.nextElementSibling.textContent = `Running the notebook: cell ${done} of ${bar.max}`;
  },

  failed(cell, name, value) {
    const line = document.createElement("p");
    line.textContent = `Cell ${cell} failed with ${name}: ${value}`;
    document.querySelector("#failures").append(line);
  },

  async open() {
    buildSlides(document.querySelector("#cells"), document.querySelector(".slides"));
    window.addEventListener("keydown", (event) => lendKeys(event) || step(event), true);
    window.addEventListener("focusout", ({ target }) => lend(target, false));
    // A control that has been lent the arrows must not pass them on to reveal.js.
    document.querySelector(".slides").addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow") && event.target.matches(LENT)) event.stopPropagation();
    });
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      display: "flex",
      transition: "none",
      navigationMode: "linear",
      slideNumber: "c/t",
      controls: false,
      hash: true,
      scrollActivationWidth: null,
    });
    for (const event of ["fragmentshown", "fragmenthidden"]) Reveal.on(event, showRightOption);
    for (const event of ["slidechanged", "overviewshown", "overviewhidden"]) Reveal.on(event, keepTab);
    keepTab();
    Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker notes" }, openNotes);
    document.querySelector("#progress p").textContent = "Starting the figures…";
    await outputsDrawn();
    keepPunctuationWithMaths();
    for (const picture of document.querySelectorAll(".output[aria-label] img:not([alt])"))
      picture.alt = picture.closest(".output").ariaLabel;
    document.querySelector("#progress").remove();
    document.body.dataset.deck = "ready";
  },
};

function buildSlides(cells, slides) {
  const add = (parent, tag) => parent.appendChild(document.createElement(tag));
  let column, slide, notes;
  for (const cell of cells.querySelectorAll(":scope > div")) {
    const { kind, fragment } = cell.dataset;
    if (kind === "slide") column = null;
    if (kind === "slide" || kind === "subslide") slide = null;
    // A slide is made only once there is something to put on it, so none is empty.
    if (!cell.children.length || (kind === "notes" && !notes)) continue;
    if (kind === "notes") {
      notes.append(...cell.children);
      continue;
    }
    if (!slide) {
      column ??= add(slides, "section");
      slide = add(column, "section");
      notes = Object.assign(add(slide, "aside"), { className: "notes" });
    }
    for (const part of [...cell.children]) {
      if (fragment > 0) {
        part.classList.add("fragment");
        part.dataset.fragmentIndex = fragment;
      }
      slide.append(part);
      if (part.querySelector("details[name]")) putToVote(part, notes);
    }
  }
  if (!slides.children.length) add(slides, "section").textContent = "This notebook shows nothing.";
  cells.remove();
}

// A question waits for the vote, and one more step opens its right option. A click opens any.
function putToVote(question, notes) {
  const copy = notes.appendChild(question.cloneNode(true));
  // Options that share a name close each other, and the speaker needs them all.
  copy.querySelectorAll("details").forEach((option) => option.removeAttribute("name"));
  question.after(Object.assign(document.createElement("span"), { className: "fragment verdict" }));
}

function showRightOption({ type, fragment }) {
  if (!fragment.matches(".verdict")) return;
  for (const option of fragment.previousElementSibling.querySelectorAll("details"))
    option.open = type === "fragmentshown" && option.textContent.includes("✓");
}

// Resolves when Voilà has drawn every output. A stubborn one may delay the deck, but not stop it.
async function outputsDrawn() {
  const waiting = () =>
    !window.themeLoaded ||
    document.querySelector('.slides script[type$="cell-output+json"]') ||
    document.querySelector(".svmlab-figure:not(:has(canvas))") ||
    [...document.querySelectorAll(".slides .jp-OutputArea-output")].some(
      (output) => !output.children.length,
    );
  for (let tries = 0; waiting() && tries < 200; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

// A line may otherwise break between a formula and its full stop.
function keepPunctuationWithMaths() {
  for (const maths of document.querySelectorAll("mjx-container:not([display])")) {
    const stop = maths.nextSibling;
    if (stop?.nodeType !== Node.TEXT_NODE || !/^[.,:;?]/.test(stop.data)) continue;
    const pair = Object.assign(document.createElement("span"), { style: "white-space: nowrap" });
    stop.splitText(1);
    maths.before(pair);
    pair.append(maths, stop);
  }
}

const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " "];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];

// Tab must reach only the slide on show.
function keepTab() {
  for (const slide of Reveal.getSlides())
    slide.inert = slide !== Reveal.getCurrentSlide() && !Reveal.isOverview();
}

const LENT = ".svmlab-keys";

function lend(control, lent) {
  if (control.classList?.contains("svmlab-keys") === lent) return;
  control.classList?.toggle("svmlab-keys", lent);
  control.dispatchEvent(new Event("svmlab-keys"));
}

// The arrows are a clicker's too. So a figure, slider or menu gets them only after Enter, and until
// Esc. PageUp, PageDown and Space always step. Returns whether the key has been dealt with.
function lendKeys(event) {
  const { key, target } = event;
  if (!target.matches?.(".svmlab-live, .slides :is(.noUi-handle, select, [type=checkbox])")) return;
  const lent = target.matches(LENT);
  if (key !== (lent ? "Escape" : "Enter")) return lent && key.startsWith("Arrow");
  if (target.type === "checkbox") target.click();
  else lend(target, !lent);
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

// This sees the key before a focused slider, menu or button can, and keeps it from them.
function step(event) {
  const { key, target } = event;
  if (![...FORWARD, ...BACK].includes(key) || event.ctrlKey || event.altKey || event.metaKey) return;
  if (Reveal.isOverview()) return;
  const typing = target.isContentEditable || target.matches?.("textarea, input[type=text]");
  if (typing && !key.startsWith("Page")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  document.activeElement?.blur();
  if (BACK.includes(key) || (key === " " && event.shiftKey)) Reveal.prev();
  else Reveal.next();
}
