// A slider reports to the kernel itself only when it is let go. This follows it until then.

// Moving a knob or changing a number makes the browser lay out and layer the whole page again,
// at about the cost of a frame. So while a slider is held, a small canvas stands in for both.
function standIn(track, percent) {
  const slider = track.closest(".widget-hslider");
  const [knob, number] = [".noUi-handle", ".widget-readout"].map((s) => slider.querySelector(s));
  const [box, rail, grip, digits] = [slider, track, knob, number].map((part) =>
    part.getBoundingClientRect(),
  );
  const zoom = box.width / slider.offsetWidth; // A slide is scaled with CSS.
  const { backgroundColor, borderTopColor } = getComputedStyle(knob);
  const { color, fontSize, fontFamily } = getComputedStyle(number);
  const focused = document.activeElement === knob;

  const context = newContext(box.width * devicePixelRatio, box.height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(-box.left, -box.top);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: zoom });
  context.font = `${parseFloat(fontSize) * zoom}px ${fontFamily}`;
  context.strokeStyle = borderTopColor;
  track.parentElement.style.flex = `0 0 ${getComputedStyle(track.parentElement).width}`;
  slider.append(context.canvas);
  slider.classList.add("svmlab-held");

  return {
    paint(now) {
      const x = grip.left + grip.width / 2 + ((now - percent) / 100) * rail.width;
      context.clearRect(box.left, box.top, box.width, box.height);
      context.beginPath();
      context.arc(x, grip.top + grip.height / 2, (grip.width - zoom) / 2, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: backgroundColor }).fill();
      context.stroke();
      const middle = [digits.left + digits.width / 2, digits.top + digits.height / 2];
      Object.assign(context, { fillStyle: color }).fillText(number.textContent, ...middle);
    },
    remove() {
      context.canvas.remove();
      slider.classList.remove("svmlab-held");
      track.parentElement.style.flex = "";
      if (focused) knob.focus({ preventScroll: true });
    },
  };
}

// Call `moved` with each new position of a noUiSlider's knob, and `released` after the last.
function follow(track, moved, released) {
  const on = (name, action) => track.noUiSlider.on(`${name}.svmlab`, action);
  let [held, picture] = [false, null];
  track.noUiSlider.off(".svmlab");
  on("start", () => (held = true));
  on("slide", (_text, _handle, [at], _tap, [percent]) => {
    moved(at);
    if (held) (picture ??= standIn(track, percent)).paint(percent);
  });
  on("change", released);
  on("end", () => {
    picture?.remove();
    [held, picture] = [false, null];
  });
}
