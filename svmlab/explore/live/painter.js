// Paint the shapes that recorder.py lists, over a picture of the parts that never move.

const [MOVE, LINE, QUADRATIC, CUBIC, CLOSE] = [1, 2, 3, 4, 79]; // matplotlib's path codes
const CURVE_POINTS = { [QUADRATIC]: 2, [CUBIC]: 3 };
const SPARE_FONTS = "Verdana, sans-serif"; // Verdana is close to matplotlib's DejaVu Sans.

// This keeps a canvas off the graphics card, which may lose it when a projector is plugged in.
const IN_MEMORY = { willReadFrequently: true };

function trace(context, codes, xy) {
  context.beginPath();
  for (let i = 0; i < codes.length; i += CURVE_POINTS[codes[i]] ?? 1) {
    const code = codes[i];
    const at = 2 * i;
    if (code === LINE) context.lineTo(xy[at], xy[at + 1]);
    else if (code === MOVE) context.moveTo(xy[at], xy[at + 1]);
    else if (code === CLOSE) context.closePath();
    else if (code === QUADRATIC) context.quadraticCurveTo(...xy.subarray(at, at + 4));
    else if (code === CUBIC) context.bezierCurveTo(...xy.subarray(at, at + 6));
  }
}

function ink(context, { pen, dashes }) {
  const { fillStyle, strokeStyle, ...line } = pen;
  if (fillStyle) Object.assign(context, { fillStyle }).fill();
  if (strokeStyle) {
    context.setLineDash(dashes);
    Object.assign(context, line, { strokeStyle }).stroke();
  }
}

function newContext(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", IN_MEMORY);
}

class Painter {
  #stamps = new Map(); // a small picture of each kind of marker, which is quicker to copy than fill
  #backdrop;
  #shapes = [];
  #numbers;

  constructor(canvas) {
    this.canvas = canvas;
    this.width = canvas.width;
    this.context = canvas.getContext("2d", { alpha: false, ...IN_MEMORY });
    this.#paint();
  }

  // The canvas takes the size of the PNG, unless it has a larger one already.
  async setBackdrop(png) {
    const backdrop = await createImageBitmap(new Blob([png]));
    if (backdrop.width < this.#backdrop?.width) return;
    this.#backdrop = backdrop;
    this.#stamps.clear();
    Object.assign(this.canvas, { width: backdrop.width, height: backdrop.height });
    this.#paint();
  }

  setFrame(shapes, { buffer, byteOffset, byteLength }) {
    this.#shapes = shapes;
    this.#numbers = new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
    this.#paint();
  }

  #paint() {
    const { canvas, context } = this;
    if (!this.#backdrop) {
      Object.assign(context, { fillStyle: "white" }).fillRect(0, 0, canvas.width, canvas.height);
      return;
    }
    this.density = canvas.width / this.width;
    context.drawImage(this.#backdrop, 0, 0);
    for (const shape of this.#shapes) {
      context.save();
      if (shape.clip) {
        const [left, bottom, right, top] = shape.clip.map((at) => Math.round(at * this.density));
        context.beginPath();
        context.rect(left, canvas.height - top, right - left, top - bottom);
        context.clip();
      }
      context.setTransform(this.density, 0, 0, -this.density, 0, canvas.height);
      this[shape.kind](context, shape);
      context.restore();
    }
    canvas.dataset.frame++;
  }

  #read(range) {
    return this.#numbers.subarray(...range);
  }

  path(context, shape) {
    trace(context, this.#read(shape.codes), this.#read(shape.points));
    ink(context, shape);
  }

  markers(context, shape) {
    const [stamp, spots] = [this.#stamp(shape), this.#read(shape.spots)];
    const [middle, bottom] = [stamp.width / 2, this.canvas.height];
    context.resetTransform();
    for (let i = 0; i < spots.length; i += 2) {
      const [x, y] = [spots[i] * this.density, bottom - spots[i + 1] * this.density];
      context.drawImage(stamp, Math.round(x) - middle, Math.round(y) - middle);
    }
  }

  #stamp(shape) {
    const points = this.#read(shape.points);
    const key = JSON.stringify(shape.pen) + points;
    if (!this.#stamps.has(key)) {
      const reach = Math.max(...points.map(Math.abs)) + shape.pen.lineWidth + 1;
      const middle = Math.ceil(reach * this.density);
      const context = newContext(2 * middle, 2 * middle);
      context.setTransform(this.density, 0, 0, -this.density, middle, middle);
      this.path(context, shape);
      this.#stamps.set(key, context.canvas);
    }
    return this.#stamps.get(key);
  }

  text(context, { text, at: [x, y], font, fill }) {
    Object.assign(context, { font: `${font}, ${SPARE_FONTS}`, fillStyle: fill });
    context.textRendering = "geometricPrecision"; // Unhinted, as matplotlib measured it.
    context.scale(1, -1);
    context.fillText(text, x, -y, this.width - x);
  }

  image(context, { pixels, columns, place }) {
    const data = new ImageData(Uint8ClampedArray.from(this.#read(pixels)), columns);
    const source = newContext(data.width, data.height);
    source.putImageData(data, 0, 0);
    context.transform(...place);
    context.imageSmoothingEnabled = false;
    context.drawImage(source.canvas, 0, 0, 1, 1);
  }
}
