// What the book needs on a phone, for the keys, and in its search.

// A picture or formula that has been shrunk to fit gets a button that shows it at its own size.
function offerEnlarging() {
  for (const part of document.querySelectorAll("article :is(img, .svmlab-wide, div.math)")) {
    if (part.closest(".svmlab-canvas") || part.nextElementSibling?.matches(".enlarge")) continue;
    const formula = part.querySelector("svg");
    const own = formula ? formula.width.baseVal.value : 700;
    if (!part.clientWidth || (formula ?? part).getBoundingClientRect().width > 0.8 * own) continue;
    const box = part.matches("img") ? wrapped(part) : part;
    const button = Object.assign(document.createElement("button"), { className: "enlarge" });
    const show = (large) => {
      box.classList.toggle("enlarged", large);
      button.textContent = large ? "Fit to the screen" : "Enlarge";
      offerScrolling();
    };
    button.onclick = () => show(!box.matches(".enlarged"));
    box.after(button);
    show(false);
  }
}

function wrapped(image) {
  const box = Object.assign(document.createElement("span"), { className: "svmlab-canvas picture" });
  image.replaceWith(box);
  box.append(image);
  return box;
}

// Whatever scrolls sideways must take the focus, or the keys cannot scroll it.
function offerScrolling() {
  const boxes = "article :is(pre, .table-wrapper, .math-wrapper, .output, .enlarged)";
  for (const box of document.querySelectorAll(boxes))
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
}

window.addEventListener("load", async () => {
  for (const caption of document.querySelectorAll("[role=heading]")) caption.ariaLevel = 2;
  const fit = () => (offerEnlarging(), offerScrolling());
  await window.MathJax?.startup?.promise;
  fit();
  window.addEventListener("resize", fit);
  document.addEventListener("toggle", fit, true);
});

// Sphinx cuts a search's snippets from the pages as they are before their formulas are typeset.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const textOf = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const formula of page.querySelectorAll(".math")) {
      const plain = formula.textContent.trim().slice(2, -2).replace(/\\mathbf\{(\w)\}/g, "$1");
      formula.textContent = /[\\{^_]/.test(plain) ? " … " : plain;
    }
    return textOf(page.documentElement.outerHTML, anchor);
  };
});
