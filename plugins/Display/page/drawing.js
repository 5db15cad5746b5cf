// Draws a scene into a view. `choices` has what the user has chosen to see.

function isShown(track, choices) {
  const isSingledOut = choices.vertex === null || track.vertex === choices.vertex;
  return choices.tracks && track.pt >= choices.minPt && isSingledOut;
}

function tracePath(context, screen, points) {
  context.beginPath();
  for (const point of points) context.lineTo(screen.x(point), screen.y(point));
}

function drawSquares(view, context, screen, points, size) {
  for (const point of points) {
    const x = screen.x(point);
    const y = screen.y(point);
    const isInView = x > 0 && x < view.width && y > 0 && y < view.height;
    if (isInView) context.fillRect(x - size / 2, y - size / 2, size, size);
  }
}

/** Hits grow a little as the user zooms in, where they are fewer. */
function hitSize(view) {
  return Math.min(1.3 * view.zoom ** 0.4, 4);
}

/** This replaces the picture. Setting the pixels of an image is many times faster than drawing a square for each hit. */
function drawHits(view, screen, hits) {
  const { width, height, data } = view.hitImage;
  const pixels = new Uint32Array(data.buffer);
  const [colour] = new Uint32Array(Uint8Array.from(colours.hitBytes).buffer);
  const ratio = width / view.width; // The image has the pixels of the device, which may be finer.
  const size = Math.max(Math.round(hitSize(view) * ratio), 1);
  pixels.fill(0);
  for (const hit of hits) {
    const left = Math.round(screen.x(hit) * ratio - size / 2);
    const top = Math.round(screen.y(hit) * ratio - size / 2);
    const isInView = left >= 0 && left + size <= width && top >= 0 && top + size <= height;
    if (!isInView) continue;
    for (let y = top; y < top + size; ++y) {
      for (let x = left; x < left + size; ++x) pixels[y * width + x] = colour;
    }
  }
  view.picture.putImageData(view.hitImage, 0, 0);
}

/** Its colours are translucent, so that the hits show through. */
function drawDetector(view, screen) {
  const context = view.picture;
  context.lineWidth = 1;
  for (const shape of view.outline) {
    context.strokeStyle = shape.isFaint ? colours.disk : colours.barrel;
    tracePath(context, screen, shape.corners);
    context.closePath();
    context.stroke();
  }
}

function drawTracks(view, screen, tracks, choices) {
  const context = view.picture;
  // Many tracks would hide the detector and one another, so they are fainter until the user zooms in.
  const opacity = Math.min(Math.max(12 * Math.sqrt(view.zoom / tracks.length), 0.25), 0.9);
  for (const track of tracks) {
    const standsOut = track.vertex === 0 || choices.vertex !== null;
    context.globalAlpha = standsOut ? 1 : opacity;
    context.lineWidth = standsOut ? 1.4 : 1;
    context.strokeStyle = track.colour;
    tracePath(context, screen, track.points);
    context.stroke();
    context.globalAlpha = 1;
    context.fillStyle = track.colour;
    if (choices.hits) drawSquares(view, context, screen, track.hits, hitSize(view) + 1.2);
  }
}

function drawVertex(context, screen, vertex, radius, edgeColour) {
  context.beginPath();
  context.arc(screen.x(vertex.point), screen.y(vertex.point), radius, 0, 2 * Math.PI);
  context.fillStyle = vertex.colour;
  context.fill();
  context.lineWidth = 1.2;
  context.strokeStyle = edgeColour;
  context.stroke();
}

/** Along the beam the vertices all hide behind one another, so only the views from the side have them. */
function verticesIn(view, scene) {
  return view.projection === fromSide ? scene.vertices : [];
}

function drawVertices(view, screen, scene) {
  const radius = Math.min(2 + view.frame().scaleAcross / 12, 5);
  const hardestLast = [...verticesIn(view, scene)].reverse();
  for (const vertex of hardestLast) drawVertex(view.picture, screen, vertex, radius, colours.background);
}

/** Round numbers from `low` to `high`, at least `leastStep` apart, each with its text. */
function ticksBetween(low, high, leastStep) {
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((candidate) => candidate >= leastStep);
  const decimals = Math.max(0, -Math.floor(Math.log10(step)));
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; ++i) {
    ticks.push({ value: i * step, text: (i * step).toFixed(decimals).replace("-", "−") });
  }
  return ticks;
}

/** The axes lie over the picture, in strips at its left and its bottom. Each ends with its label. */
function drawAxes(view) {
  const context = view.picture;
  const { scaleAcross, scaleUp, originX, originY } = view.frame();
  const left = View.axisRoom.left;
  const bottom = view.height - View.axisRoom.bottom;
  const tickLength = 4;
  const tickSpacing = { across: 56, up: 34 };
  const labelRoom = { across: 72, up: 34 };

  context.fillStyle = colours.background;
  context.fillRect(0, 0, left, view.height);
  context.fillRect(0, bottom, view.width, view.height);
  context.fillStyle = colours.text;
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";

  const low = view.coordinatesAt(left, bottom);
  const high = view.coordinatesAt(view.width - labelRoom.across, labelRoom.up);
  context.textAlign = "center";
  for (const tick of ticksBetween(low.across, high.across, tickSpacing.across / scaleAcross)) {
    const x = Math.round(originX + scaleAcross * tick.value);
    context.fillRect(x, bottom, 1, tickLength);
    context.fillText(tick.text, x, bottom + 14);
  }
  context.textAlign = "right";
  for (const tick of ticksBetween(low.up, high.up, tickSpacing.up / scaleUp)) {
    const y = Math.round(originY - scaleUp * tick.value);
    context.fillRect(left - tickLength, y, tickLength, 1);
    context.fillText(tick.text, left - 7, y, left - 8);
  }
  context.fillText(view.projection.labels[0], view.width - 8, bottom + 14);
  context.textAlign = "left";
  context.fillText(view.projection.labels[1], 4, 14, left - 4);
}

function drawScene(view, scene, choices) {
  const screen = view.screen();
  drawHits(view, screen, choices.hits ? scene.hits : []);
  if (choices.detector) drawDetector(view, screen);
  const tracks = scene.tracks.filter((track) => isShown(track, choices));
  drawTracks(view, screen, tracks, choices);
  drawVertices(view, screen, scene);
  drawAxes(view);
}

/** Marks what the pointer is on. `target` has a `track` or a `vertex`, or is null. */
function drawTarget(view, scene, target) {
  const context = view.overlay;
  const screen = view.screen();
  context.clearRect(0, 0, view.width, view.height);
  if (target?.track) {
    context.lineWidth = 3;
    context.strokeStyle = colours.pointedAt;
    tracePath(context, screen, target.track.points);
    context.stroke();
    context.fillStyle = colours.pointedAt;
    drawSquares(view, context, screen, target.track.hits, 8);
  }
  if (verticesIn(view, scene).includes(target?.vertex)) {
    drawVertex(context, screen, target.vertex, 7, colours.pointedAt);
  }
  // The axes stay free.
  context.clearRect(0, 0, View.axisRoom.left, view.height);
  context.clearRect(0, view.height - View.axisRoom.bottom, view.width, view.height);
}

