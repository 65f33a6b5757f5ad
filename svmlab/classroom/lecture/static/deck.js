// Open the deck. `body[data-deck]` is "open" once a slide is up, and "ready" once all have run.

// A question waits for the vote, and one more step opens its right option. A click opens any.
function putToVote(question) {
  const sheet = question.closest(".sheet");
  const copy = sheet.querySelector(".notes").appendChild(question.cloneNode(true));
  unfold(copy);
  const verdict = element("span.fragment verdict");
  verdict.dataset.fragmentIndex = 1000;
  sheet.append(verdict);
}

function showVerdict() {
  const sheet = Reveal.getCurrentSlide();
  const verdict = sheet.querySelector(".verdict");
  if (verdict) openRightOption(sheet, verdict.matches(".visible"));
}

// A cell that shows nothing makes no step, and no slide.
function dropEmpty() {
  const sheets = () => [...document.querySelectorAll(".slides .sheet")];
  document.querySelectorAll(".piece:empty").forEach((piece) => piece.remove());
  const empty = sheets().filter((sheet) => !sheet.querySelector(":scope > :not(.notes)"));
  for (const sheet of empty) {
    if (sheets().length === 1) sheet.append(element("p", "This notebook shows nothing."));
    else (sheet.parentElement.children.length > 1 ? sheet : sheet.parentElement).remove();
  }
  return empty.length;
}

const fitPresent = () => Reveal.isReady() && fit(Reveal.getCurrentSlide());

function followScreen() {
  const [width, height] = sizeFor(innerWidth / innerHeight);
  document.body.style.setProperty("--height", `${height}px`);
  if (Reveal.isReady() && height !== Reveal.getConfig().height) Reveal.configure({ width, height });
  fitPresent();
  return { width, height };
}

async function openDeck() {
  // The token should not be on a projector, and `?print-pdf` would start reveal.js's own layout.
  if (location.search) history.replaceState(null, "", location.pathname + location.hash);
  document.querySelectorAll(".piece > .prose:has(details[name])").forEach(putToVote);
  dropEmpty();
  await MathJax.startup.promise;
  await Reveal.initialize({
    ...followScreen(),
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
  for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"])
    Reveal.on(event, showVerdict);
  Reveal.on("slidechanged", fitPresent);
  Reveal.on("overviewshown", () => Reveal.getSlides().forEach(typeset));
  window.addEventListener("resize", followScreen);
  for (const event of ["load", "toggle"])
    document.querySelector(".slides").addEventListener(event, fitPresent, true);
  startKeys();
  startNotes();
  fitPresent();
  document.body.dataset.deck = document.querySelector("#jupyter-config-data") ? "open" : "ready";
}

const deckOpen = openDeck();
