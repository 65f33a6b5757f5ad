// Speaker notes, in a window that holds copies of text. reveal.js's own plugin would load the
// deck twice more, and each load runs the notebooks again. The window outlives a reload of the deck.

let notesWindow = null;
const STARTED = "svmlab-notes-started";

const notesOf = (sheet) => sheet.querySelector(".notes").innerHTML;

function openNotes() {
  notesWindow = window.open("", "svmlab-notes", "width=760,height=640");
  if (!notesWindow) return false;
  sessionStorage[STARTED] ??= Date.now();
  const page = notesWindow.document;
  page.title = "Speaker notes";
  page.head.replaceChildren(...page.head.querySelectorAll("title"), element("style"));
  page.body.className = "speaker";
  page.body.innerHTML = "<header><b></b><time></time></header><main></main><footer></footer>";
  page.onkeydown = passKey;
  showNotes();
  return true;
}

function passKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  step(event);
  if (!event.defaultPrevented) Reveal.triggerKey(event.keyCode);
}

function tick() {
  if (notesWindow?.closed) {
    notesWindow = null;
    delete sessionStorage[STARTED];
  }
  if (!notesWindow) return;
  const clock = notesWindow.document.querySelector("time");
  if (!clock) return openNotes(); // It has been reloaded itself.
  clock.textContent = new Date(Date.now() - sessionStorage[STARTED]).toISOString().slice(11, 19);
}

function showNotes() {
  if (!notesWindow?.document?.querySelector("main")) return;
  const page = notesWindow.document;
  const slides = Reveal.getSlides();
  const sheet = Reveal.getCurrentSlide();
  const [here, next] = [slides.indexOf(sheet), slides[slides.indexOf(sheet) + 1]];
  [sheet, sheet.querySelector(".notes"), next ?? sheet].forEach(typeset);
  const own = [...document.styleSheets].filter(({ ownerNode }) =>
    /^MJX-SVG|^(cells|deck)\.css$/.test(ownerNode.id || ownerNode.dataset.name),
  );
  const rules = own.flatMap((style) => [...style.cssRules].map((rule) => rule.cssText));
  page.querySelector("style").textContent = rules.join("\n");
  const title = (slide) => titleOf(slide)?.innerHTML ?? "";
  const state = Reveal.isPaused() ? "(black screen)" : Reveal.isOverview() ? "(overview)" : "";
  page.querySelector("b").innerHTML = `${here + 1}/${slides.length} &ensp; ${title(sheet)} ${state}`;
  page.querySelector("main").innerHTML = notesOf(sheet);
  unfold(page);
  page.querySelector("footer").innerHTML = next ? `Next: ${title(next)}` : "Last slide";
}

function startNotes() {
  const open = () => openNotes() || alert("Allow pop-ups for this page to see the speaker notes.");
  Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker notes" }, open);
  for (const event of ["slidechanged", "paused", "resumed", "overviewshown", "overviewhidden"])
    Reveal.on(event, showNotes);
  setInterval(tick, 250);
  if (sessionStorage[STARTED]) openNotes();
}
