// Go to a slide by G, its number and Enter.
//
// reveal.js's own box needs the focus, so it cannot be used from the notes' window.

const JUMP_KEY = { keyCode: 71, key: "G", description: "Go to a number" };

let typedNumber = null; // the digits so far, or null if no jump has been begun

function startJumps() {
  document.body.append(newElement("div", { id: "jump" }));
  Reveal.addKeyBinding(JUMP_KEY, () => setTypedNumber(""));
}

function jumpPrompt() {
  return typedNumber === null ? "" : `Go to slide: ${typedNumber}`;
}

function setTypedNumber(digits) {
  typedNumber = digits;
  document.querySelector("#jump").textContent = jumpPrompt();
  showNotes();
}

/** Use a key for the jump, and return whether it was used. Any other key ends the jump. */
function continueJump({ key }) {
  if (typedNumber === null) return false;
  if (key === "Shift") return false; // The jump goes on: a French keyboard needs Shift for digits.
  if (/^\d$/.test(key)) {
    setTypedNumber(typedNumber + key);
    return true;
  }
  if (key === "Backspace") {
    setTypedNumber(typedNumber.slice(0, -1));
    return true;
  }
  if (key === "Enter") jumpTo(Number(typedNumber));
  setTypedNumber(null);
  return key === "Enter" || key === "Escape";
}

function jumpTo(number) {
  const sheet = Reveal.getSlides()[number - 1];
  if (!sheet) return;
  const { h, v } = Reveal.getIndices(sheet);
  Reveal.slide(h, v, BEFORE_ANY_STEP);
}
