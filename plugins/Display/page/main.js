// Connects the controls and the pointer to the views.

const element = (id) => document.getElementById(id);
const rectangles = JSON.parse(element("modules").textContent);
const events = document.querySelectorAll("script.event");
const views = [
  new View(element("xy"), alongBeam, wholeAlongBeam),
  new View(element("rz"), fromSide, wholeFromSide),
  new View(element("beam"), fromSide, nearBeam),
];

/** `vertex` is the row of the one that is singled out, or null. */
const choices = { detector: true, hits: true, tracks: true, minPt: 0, vertex: null };
let scene = null;

/** The pointer may report several times for each frame of the screen, but a view is drawn only once. */
function drawSoon() {
  requestAnimationFrame(() => {
    for (const view of views) {
      if (view.isStale) drawScene(view, scene, choices);
      view.isStale = false;
    }
  });
}

function pointAt(target, pointer) {
  for (const view of views) drawTarget(view, scene, target);
  showNumbers(element("tip"), target, pointer);
}

function countsText() {
  const number = (count) => count.toLocaleString("en");
  const shown = scene.tracks.filter((track) => isShown(track, choices)).length;
  const part = shown < scene.tracks.length ? `${number(shown)} of ` : "";
  const counts = [];
  if (scene.hits.length > 0) counts.push(`${number(scene.hits.length)} hits`);
  if (scene.tracks.length > 0) counts.push(`${part}${number(scene.tracks.length)} tracks`);
  if (scene.vertices.length > 0) counts.push(`${number(scene.vertices.length)} vertices`);
  return counts.join(" · ") || "Nothing to draw";
}

function applyChoices() {
  choices.detector = element("showDetector").checked;
  choices.hits = element("showHits").checked;
  choices.tracks = element("showTracks").checked;
  choices.minPt = element("minPt").valueAsNumber;
  element("minPtValue").value = choices.minPt.toFixed(1);
  element("counts").textContent = countsText();
  for (const view of views) view.isStale = true;
  drawSoon();
}

function showEvent(index) {
  if (index < 0 || index >= events.length) return;
  element("event").selectedIndex = index;
  element("previous").disabled = index === 0;
  element("next").disabled = index === events.length - 1;
  scene = makeScene(JSON.parse(events[index].textContent), rectangles);
  choices.vertex = null;
  for (const view of views) view.show(scene);
  pointAt(null);
  applyChoices();
}

/** A click on a vertex, or on one of its tracks, hides all other tracks. A click on nothing brings them back. */
function singleOut(target) {
  choices.vertex = target?.vertex?.row ?? target?.track?.vertex ?? null;
  applyChoices();
}

function followPointer(view) {
  const canvas = view.overlay.canvas;
  const leastDrag = 3; // A shorter move, in screen pixels, still counts as a click.
  const zoomPerWheelPixel = 1.002;
  const targetOf = (pointer) => targetAt(view, pointer.offsetX, pointer.offsetY, scene, choices);
  let grip = null;

  canvas.onpointerdown = (pointer) => {
    if (pointer.button !== 0) return;
    canvas.setPointerCapture(pointer.pointerId);
    grip = { start: pointer, place: view.coordinatesAt(pointer.offsetX, pointer.offsetY), isDrag: false };
  };
  canvas.onpointermove = (pointer) => {
    if (grip === null) {
      pointAt(targetOf(pointer), pointer);
      return;
    }
    const moved = Math.hypot(pointer.clientX - grip.start.clientX, pointer.clientY - grip.start.clientY);
    if (moved >= leastDrag) grip.isDrag = true;
    if (!grip.isDrag) return;
    view.bring(grip.place, pointer.offsetX, pointer.offsetY);
    pointAt(null);
    drawSoon();
  };
  canvas.onpointerup = (pointer) => {
    if (grip !== null && !grip.isDrag) singleOut(targetOf(pointer));
  };
  canvas.onlostpointercapture = () => {
    grip = null;
  };
  canvas.onpointerleave = () => pointAt(null);
  canvas.onwheel = (wheel) => {
    wheel.preventDefault();
    view.zoomAt(wheel.offsetX, wheel.offsetY, zoomPerWheelPixel ** -wheel.deltaY);
    pointAt(null);
    drawSoon();
  };
}

function followSize(view) {
  const observer = new ResizeObserver(() => {
    view.resize();
    drawSoon();
  });
  observer.observe(view.figure);
}

for (const event of events) element("event").add(new Option(event.dataset.name));
element("event").onchange = () => showEvent(element("event").selectedIndex);
element("previous").onclick = () => showEvent(element("event").selectedIndex - 1);
element("next").onclick = () => showEvent(element("event").selectedIndex + 1);
element("reset").onclick = () => {
  for (const view of views) view.reset();
  singleOut(null);
};
for (const input of document.querySelectorAll("input")) input.oninput = applyChoices;
for (const view of views) {
  followPointer(view);
  followSize(view);
}
showEvent(0);
