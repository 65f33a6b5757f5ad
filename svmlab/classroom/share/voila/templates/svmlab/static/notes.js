// Speaker notes, in a window that holds copies of text. reveal.js's own plugin would load the
// deck twice more, and each load runs the notebook in a new kernel.

let notesWindow = null;

function openNotes() {
  if (notesWindow && !notesWindow.closed) return notesWindow.focus();
  notesWindow = window.open("", "svmlab-notes", "width=760,height=640");
  if (!notesWindow) return alert("Allow pop-ups for this page to see the speaker notes.");
  const page = notesWindow.document;
  page.title = "Speaker notes";
  page.head.append(page.createElement("style"));
  page.body.className = "speaker";
  page.body.innerHTML = "<header><b></b><time></time></header><main></main><footer></footer>";
  page.addEventListener("keydown", step);
  const start = Date.now();
  notesWindow.setInterval(() => {
    page.querySelector("time").textContent = new Date(Date.now() - start).toISOString().slice(11, 19);
  }, 500);
  Reveal.on("slidechanged", showNotes);
  window.addEventListener("pagehide", () => notesWindow.close());
  showNotes();
}

function showNotes() {
  if (notesWindow.closed) return;
  const page = notesWindow.document;
  const slides = Reveal.getSlides();
  const here = slides.indexOf(Reveal.getCurrentSlide());
  const title = (slide) => slide.querySelector(":scope > .prose :is(h1, h2, h3)")?.innerHTML ?? "";
  // MathJax adds rules as it meets new symbols, and only the live sheets have them.
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  page.querySelector("style").textContent = rules.map((rule) => rule.cssText).join("\n");
  page.querySelector("b").innerHTML = `${here + 1}/${slides.length} &ensp; ${title(slides[here])}`;
  page.querySelector("main").innerHTML = slides[here].querySelector(".notes")?.innerHTML ?? "";
  page.querySelectorAll("details").forEach((answer) => (answer.open = true));
  const next = slides[here + 1];
  page.querySelector("footer").innerHTML = next ? `Next: ${title(next)}` : "Last slide";
}
