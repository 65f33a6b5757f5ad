// MathJax's settings. Nothing is typeset until it is needed, so that a long deck opens at once.

window.MathJax = {
  tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]], packages: { "[-]": ["physics"] } },
  svg: { fontCache: "none" }, // A formula can then be copied to paper, or to the notes' window.
  options: { enableMenu: false, ignoreHtmlClass: "mathjax_ignore|jupyter-widgets|typeset" },
  startup: { typeset: false },
};

function typeset(root) {
  const parts = root.querySelectorAll(":is(.prose, .output):not(.typeset, .mathjax_ignore)");
  const fresh = [...parts].filter((part) => root.matches(".notes") || !part.closest(".notes"));
  const outer = fresh.filter((part) => !fresh.includes(part.parentElement));
  MathJax.typeset(outer.filter((part) => /\$|\\/.test(part.textContent)));
  MathJax.typesetClear();
  for (const part of fresh) {
    part.classList.add("typeset");
    part.querySelectorAll("mjx-container:not([display])").forEach(keepWithPunctuation);
  }
}

// A line may otherwise break between a formula and its full stop.
function keepWithPunctuation(maths) {
  const stop = maths.nextSibling;
  if (stop?.nodeType !== Node.TEXT_NODE || !/^[.,:;?]/.test(stop.data)) return;
  const pair = Object.assign(document.createElement("span"), { style: "white-space: nowrap" });
  if (stop.length > 1) stop.splitText(1);
  maths.before(pair);
  pair.append(maths, stop);
}

// Shrink each formula and table that is wider than its place, but not below `least` of its size.
function narrow(root, least) {
  const parts = [...root.querySelectorAll("mjx-container, table")];
  parts.forEach((part) => (part.style.fontSize = ""));
  const sizes = parts.map((part) => {
    const room = part.closest("p, li, div").clientWidth;
    const width = Math.max(part.scrollWidth, part.offsetWidth);
    const size = parseFloat(getComputedStyle(part).fontSize);
    return room && width > room ? `${size * Math.max((0.98 * room) / width, least)}px` : "";
  });
  parts.forEach((part, k) => (part.style.fontSize = sizes[k]));
}

function unfold(root) {
  for (const answer of root.querySelectorAll("details")) {
    answer.removeAttribute("name"); // Those that share a name close each other.
    answer.open = true;
  }
}
