// Find what only a browser can tell is missing from a page.

/** Return a sentence about each formula, picture and video inside an element that has failed. */
function notDrawn(root) {
  const sentences = [];
  for (const error of root.querySelectorAll("svg [data-mjx-error]")) {
    sentences.push(`A formula has a mistake: ${error.dataset.mjxError}.`);
  }
  // MathJax writes a command that it does not know as red text.
  for (const name of root.querySelectorAll("mtext[mathcolor=red]")) {
    sentences.push(`A formula has the unknown command ${name.textContent}.`);
  }
  for (const picture of root.querySelectorAll("img")) {
    if (picture.complete && !picture.naturalWidth) sentences.push("A picture cannot be drawn.");
  }
  for (const player of root.querySelectorAll("video, audio")) {
    if (player.error) sentences.push(`Its <${player.localName}> cannot be played.`);
  }
  return sentences;
}

/** Log a line that paper.py repeats. */
function warnInTerminal(message) {
  console.warn(`svmlab: ${message}`);
}

/** Name what paper will lack of an element. */
function warnOfGapsOnPaper(root, place) {
  const sentences = notDrawn(root);
  for (const part of root.querySelectorAll("video, audio, iframe, object, embed")) {
    sentences.push(`Paper cannot show its <${part.localName}>.`);
  }
  for (const sentence of new Set(sentences)) warnInTerminal(`${place}: ${sentence}`);
}
