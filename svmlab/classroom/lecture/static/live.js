// Fill in each cell's outputs as the server sends them. Voilà's script draws those that are widgets.

const settings = JSON.parse(document.querySelector("#jupyter-config-data").textContent);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Wait until `look` finds something. A stubborn output may delay the deck, but not stop it.
async function found(look, seconds = 10) {
  for (let tries = 0; !look() && tries < 40 * seconds; tries++) await pause(25);
  return look();
}

const widgetsReady = found(() => window.jupyterapp?.widgetManager, 120).then((manager) => {
  const { kernel } = manager;
  const ask = () => kernel.connectionStatus === "connected" && kernel.createComm("svmlab").open({});
  kernel.connectionStatusChanged.connect(ask);
  ask();
  return manager;
});

async function drawBundle(holder) {
  const [manager, output] = [await widgetsReady, holder.parentElement];
  const bundle = JSON.parse(holder.dataset.bundle);
  const widget = bundle.data["application/vnd.jupyter.widget-view+json"];
  if (widget) await found(() => manager.has_model(widget.model_id));
  const type = manager.rendermime.preferredMimeType(bundle.data, "any");
  holder.remove();
  if (!type) return output.remove();
  const renderer = manager.rendermime.createRenderer(type);
  renderer.constructor.attach(renderer, output);
  await renderer.renderModel(manager.rendermime.createModel(bundle));
  if (widget) await found(() => !output.querySelector(".svmlab-figure:not(:has(canvas))"));
}

async function place({ cell, html, failure }) {
  const places = document.querySelectorAll(`.slides [data-cell="${cell}"]`);
  const holders = [];
  for (const sheet of failure ? document.querySelectorAll(`[data-cells~="${cell}"]`) : []) {
    if (html && sheet.querySelector(`.piece > [data-cell="${cell}"]`)) continue;
    sheet.appendChild(element("div.output failed")).append(element("pre", failure));
  }
  for (const spot of places) {
    const outputs = document.createRange().createContextualFragment(html);
    holders.push(...outputs.querySelectorAll("template[data-bundle]"));
    spot.replaceWith(outputs);
  }
  if (!places.length && !failure) return;
  const [sheet, before] = [Reveal.getCurrentSlide(), Reveal.getSlidePastCount()];
  const steps = sheet.querySelectorAll(".fragment").length;
  if (dropEmpty()) {
    const slides = Reveal.getSlides();
    const { h, v } = Reveal.getIndices(sheet.isConnected ? sheet : slides[before] ?? slides.at(-1));
    Reveal.sync();
    Reveal.slide(h, v);
  } else if (sheet.querySelectorAll(".fragment").length < steps) Reveal.syncFragments();
  await Promise.allSettled(holders.map(drawBundle));
  if (sheet.matches(`[data-cells~="${cell}"]`)) fitPresent();
}

deckOpen.then(async () => {
  const { baseUrl, kernelId, cellCount } = settings;
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${baseUrl}outputs/${kernelId}`);
  const progress = document.body.appendChild(element("div#progress", "Running…"));
  const placed = [];
  socket.onmessage = ({ data }) => {
    placed.push(place(JSON.parse(data)));
    progress.textContent = `Running: cell ${placed.length} of ${cellCount}`;
  };
  socket.onclose = () => (progress.textContent = "The server has gone. Reload the page.");
  await found(() => socket.readyState === WebSocket.OPEN && placed.length >= cellCount, Infinity);
  await Promise.allSettled(placed);
  await pause(200); // A widget's parts may still be taking their sizes.
  await tryEverySlide((message) => socket.send(message));
  fitPresent();
  // An `interact` draws a new picture, or more text, whenever its slider moves.
  const watcher = new MutationObserver(fitPresent);
  for (const area of document.querySelectorAll(".slides .widget-output"))
    watcher.observe(area, { childList: true, subtree: true });
  progress.remove();
  document.body.dataset.deck = "ready";
});
