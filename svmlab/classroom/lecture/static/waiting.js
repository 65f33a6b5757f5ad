// Wait for what other scripts do, when they send no event.

const LOOK_EVERY_MS = 25;
const PATIENCE_SECONDS = 10; // An output that never appears must not stop the deck.

function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Wait until `look` finds something, or the time is up. Return the last result of `look`. */
async function waitFor(look, seconds = PATIENCE_SECONDS) {
  const mostTries = (1000 * seconds) / LOOK_EVERY_MS;
  for (let tries = 0; tries < mostTries && !look(); tries++) await pause(LOOK_EVERY_MS);
  return look();
}
