// Make one key press one step, whatever has the focus.

const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " "];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];

// Tab must reach only the slide on show.
function keepTab() {
  for (const slide of Reveal.getSlides())
    slide.inert = slide !== Reveal.getCurrentSlide() && !Reveal.isOverview();
}

const LENT = ".svmlab-keys";
const LENDABLE = ".svmlab-live, .slides :is(.noUi-handle, select, [type=checkbox], [type=range])";

function lend(control, lent) {
  if (control.classList?.contains("svmlab-keys") === lent) return;
  control.classList?.toggle("svmlab-keys", lent);
  control.dispatchEvent(new Event("svmlab-keys"));
}

// The arrows are a clicker's too. So a figure, slider or menu gets them only after Enter, and until
// Esc. PageUp, PageDown and Space always step. Returns whether the key has been dealt with.
function lendKeys(event) {
  const { key, target } = event;
  if (!target.matches?.(LENDABLE)) return;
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
  if (key === "Enter" && Reveal.isOverview()) return Reveal.toggleOverview(false);
  if (![...FORWARD, ...BACK].includes(key) || event.ctrlKey || event.altKey || event.metaKey) return;
  if (Reveal.isOverview()) return;
  const typing = target.isContentEditable || target.matches?.("textarea, input[type=text]");
  if (typing && !key.startsWith("Page")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  document.activeElement?.blur();
  if (Reveal.isPaused()) Reveal.togglePause(false);
  else if (BACK.includes(key) || (key === " " && event.shiftKey)) Reveal.prev();
  else Reveal.next();
}

function startKeys() {
  window.addEventListener("keydown", (event) => lendKeys(event) || step(event), true);
  window.addEventListener("focusout", ({ target }) => lend(target, false));
  // A control that has been lent the arrows must not pass them on to reveal.js.
  document.querySelector(".slides").addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") && event.target.matches(LENT)) event.stopPropagation();
  });
  for (const event of ["slidechanged", "overviewshown", "overviewhidden"]) Reveal.on(event, keepTab);
  keepTab();
}
