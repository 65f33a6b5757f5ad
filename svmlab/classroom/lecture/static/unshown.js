// Find what only a browser can tell is missing from a page.

/** Return a set of sentences about the formulas, pictures and videos in `root` that failed. */
function drawingFaults(root) {
  const sentences = new Set();
  for (const error of root.querySelectorAll("svg [data-mjx-error]")) {
    sentences.add(`A formula has a mistake: ${error.dataset.mjxError}.`);
  }
  // MathJax writes a command that it does not know as red text.
  for (const name of root.querySelectorAll("mtext[mathcolor=red]")) {
    sentences.add(`A formula has the unknown command ${name.textContent}.`);
  }
  for (const picture of root.querySelectorAll("img")) {
    if (picture.complete && !picture.naturalWidth) sentences.add("A picture cannot be drawn.");
  }
  for (const player of root.querySelectorAll("video, audio")) {
    if (player.error) sentences.add(`Its <${player.localName}> cannot be played.`);
  }
  return sentences;
}

/** Log a warning. paper.py finds it in the browser's log, and prints it in the terminal. */
function warnInTerminal(message) {
  console.warn(`svmlab: ${message}`);
}

/** Warn of each part of `root` that will be missing in print. `place` starts each warning. */
function warnOfGapsOnPaper(root, place) {
  const sentences = drawingFaults(root);
  for (const part of root.querySelectorAll("video, audio, iframe, object, embed")) {
    sentences.add(`Paper cannot show its <${part.localName}>.`);
  }
  for (const sentence of sentences) warnInTerminal(`${place}: ${sentence}`);
}
