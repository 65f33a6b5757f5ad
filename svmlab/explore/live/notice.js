// The note over a live figure whose kernel is slow, silent or gone.

const PATIENCE_MS = 2500; // before saying that the kernel is not answering
const REMEDY = window.Reveal ? "reload the page." : "run the cells above, and then this one.";
const WAITING = `Waiting for the kernel. If nothing else is running, it has gone: ${REMEDY}`;
const GONE = `This figure has stopped, because its kernel has gone. To restart it, ${REMEDY}`;

class Notice {
  #element;
  #waiting = false;
  #running = ""; // what the kernel says of a frame that is taking long
  #gone = false;
  #timer;

  constructor(parent) {
    this.#element = appendNew(parent, "div", "svmlab-notice");
    this.#element.setAttribute("role", "status");
    this.#element.hidden = true;
  }

  // Take note of whether a reply is due. Each call starts the wait afresh.
  setWaiting(waiting) {
    this.#waiting = waiting;
    this.#update();
  }

  // Show the kernel's own words until it sends "".
  setRunning(text) {
    this.#running = text;
    this.#update();
  }

  setGone() {
    this.#gone = true;
    this.stop();
    this.#setTextAndVisibility(GONE, { visible: true });
  }

  stop() {
    clearTimeout(this.#timer);
  }

  #update() {
    if (this.#gone) return;
    this.stop();
    if (this.#running) {
      this.#setTextAndVisibility(this.#running, { visible: true });
      return;
    }
    this.#setTextAndVisibility(WAITING, { visible: false });
    if (this.#waiting) {
      const reveal = () => this.#setTextAndVisibility(WAITING, { visible: true });
      this.#timer = setTimeout(reveal, PATIENCE_MS);
    }
  }

  // This runs for every frame, and even a write that changes nothing would lay the page out.
  #setTextAndVisibility(text, { visible }) {
    const element = this.#element;
    if (element.textContent !== text) element.textContent = text;
    const hidden = !visible;
    if (element.hidden !== hidden) element.hidden = hidden;
  }
}
