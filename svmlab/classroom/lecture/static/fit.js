// Fit each slide's contents to it, on a screen and on paper.

const WIDE = [1280, 720];
const SMALLEST = 0.6; // of the text's size. Less cannot be read from the back of a hall.

// A slide has the screen's shape, from 4:3 to 16:9, and always the same area.
function sizeFor(aspect) {
  const height = Math.sqrt((WIDE[0] * WIDE[1]) / Math.min(Math.max(aspect, 4 / 3), 16 / 9));
  return [Math.round((WIDE[0] * WIDE[1]) / height), Math.round(height)];
}

// Shrink the pictures, and then the text, until all is in view. Return whether it is.
function fit(sheet) {
  typeset(sheet);
  const tooTall = () => sheet.scrollHeight > sheet.clientHeight + 1;
  const tooWide = () => sheet.scrollWidth > sheet.clientWidth + 1;
  const hasPictures = sheet.querySelector(":scope > .piece :is(img, video)");
  for (let size = 100; size >= 100 * SMALLEST; size -= 5) {
    sheet.style.setProperty("--fit", size / 100);
    narrow(sheet, 45 / size);
    for (let height = sheet.clientHeight; height >= 240; height -= 24) {
      sheet.style.setProperty("--picture", `${height}px`);
      if (!hasPictures || !tooTall()) break;
    }
    if (!tooTall() && !tooWide()) return true;
  }
  return false;
}

function openRightOption(question, open = true) {
  for (const option of question.querySelectorAll("details[name]"))
    option.open = open && option.textContent.includes("✓");
}

// Put a copy of a slide, with all its steps shown, on a page out of sight.
function copyToPaper(sheet, [width, height]) {
  const paper = document.querySelector("#paper") ?? document.body.appendChild(element("div#paper"));
  typeset(sheet);
  const copy = sheet.cloneNode(true);
  const drawn = sheet.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((canvas, k) => {
    if (canvas.width && canvas.height) canvas.getContext("2d").drawImage(drawn[k], 0, 0);
  });
  for (const name of copy.getAttributeNames()) copy.removeAttribute(name);
  copy.querySelectorAll(".fragment").forEach((step) => step.classList.remove("fragment"));
  copy.querySelectorAll(".notes, .svmlab-recorded").forEach((part) => part.remove());
  copy.querySelectorAll("details[name]").forEach((option) => (option.name = "paper"));
  openRightOption(copy);
  copy.querySelectorAll("details").forEach((option) => option.removeAttribute("name"));
  Object.assign(copy, { className: "sheet", style: `width: ${width}px; height: ${height}px` });
  paper.appendChild(element("div.leaf")).append(copy);
  return copy;
}

function element(selector, textContent = "") {
  const [, tag, mark, name] = selector.match(/(\w+)([#.]?)(.*)/);
  const named = mark && { [mark === "#" ? "id" : "className"]: name };
  return Object.assign(document.createElement(tag), { textContent }, named);
}

const clearPaper = () => document.querySelector("#paper")?.remove();
const titleOf = (sheet) => sheet.querySelector(":scope > .piece :is(h1, h2, h3)");

function misfit(sheet, shapes) {
  const title = titleOf(sheet)?.innerText || titleOf(sheet)?.textContent || "no title";
  const number = Reveal.getSlides().indexOf(sheet) + 1;
  return `Slide ${number} (${title}) does not fit at ${shapes.join(" or ")}. Divide or shorten it.`;
}

// Try every slide on both shapes of screen, without holding up the lecturer.
async function tryEverySlide(tell) {
  for (const sheet of Reveal.getSlides()) {
    const shapes = Object.entries({ "16:9": 16 / 9, "4:3": 4 / 3 })
      .filter(([, aspect]) => !fit(copyToPaper(sheet, sizeFor(aspect))))
      .map(([name]) => name);
    clearPaper();
    if (shapes.length) {
      tell(misfit(sheet, shapes));
      sheet.querySelector(".notes").prepend(element("p.misfit", misfit(sheet, shapes)));
    }
    await new Promise((resolve) => setTimeout(resolve));
  }
}

window.addEventListener("afterprint", clearPaper);
window.addEventListener("beforeprint", () => {
  clearPaper();
  Reveal.getSlides().forEach((sheet, k) => {
    const copy = copyToPaper(sheet, WIDE);
    if (!fit(copy)) console.warn(`svmlab: ${misfit(sheet, ["16:9"])}`); // The command reads this.
    copy.append(element("span.number", k + 1));
    if (!document.querySelector("#with-notes")) return;
    typeset(sheet.querySelector(".notes"));
    copy.parentElement.classList.add("above-notes");
    const notes = Object.assign(element("div.text"), { innerHTML: notesOf(sheet) });
    copy.parentElement.after(notes);
    unfold(notes);
    narrow(notes, 0.45);
  });
});
