// Finds what the pointer is on, and shows its numbers.

/** How near the pointer must be, in screen pixels. */
const reach = 6;

function distanceToSegment(x, y, fromX, fromY, toX, toY) {
  const dx = toX - fromX;
  const dy = toY - fromY;
  const along = ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - (fromX + share * dx), y - (fromY + share * dy));
}

function distanceToTrack(screen, x, y, track) {
  let least = Infinity;
  for (let i = 1; i < track.points.length; ++i) {
    const from = track.points[i - 1];
    const to = track.points[i];
    const distance = distanceToSegment(x, y, screen.x(from), screen.y(from), screen.x(to), screen.y(to));
    if (distance < least) least = distance;
  }
  return least;
}

/** The nearest of the items that are within reach, or null. */
function nearest(items, distanceOf) {
  let found = null;
  let least = reach;
  for (const item of items) {
    const distance = distanceOf(item);
    if (distance < least) {
      found = item;
      least = distance;
    }
  }
  return found;
}

/** Gives `{vertex}`, `{track}` or null. A vertex comes first, since its tracks always pass through it. */
function targetAt(view, x, y, scene, choices) {
  const screen = view.screen();
  const vertex = nearest(verticesIn(view, scene), ({ point }) => Math.hypot(x - screen.x(point), y - screen.y(point)));
  if (vertex !== null) return { vertex };
  const tracks = scene.tracks.filter((track) => isShown(track, choices));
  const track = nearest(tracks, (candidate) => distanceToTrack(screen, x, y, candidate));
  return track === null ? null : { track };
}

/** The text of a value, with its error if the variance is known. A column that the table lacks gives null. */
function measured(value, decimals, unit = "", variance = NaN) {
  if (value === undefined) return null;
  const error = Number.isFinite(variance) ? ` ± ${Math.sqrt(variance).toFixed(decimals)}` : "";
  return `${value.toFixed(decimals).replace("-", "−")}${error} ${unit}`.trim();
}

function numbersOfTrack(track) {
  return [
    ["Track", measured(track.row, 0)],
    ["pT", measured(track.pt, 3, "GeV")],
    ["η", measured(track.eta, 3)],
    ["φ", measured(track.phi, 3, "rad")],
    ["charge", track.charge > 0 ? "+1" : "−1"],
    ["tip", measured(track.tip, 4, "cm", track.covTipTip)],
    ["zip", measured(track.zip, 4, "cm", track.covZipZip)],
    ["χ²/ndof", measured(track.chi2, 2)],
    ["hits", measured(track.nHits, 0)],
    ["vertex", track.vertex === noVertex ? "none" : measured(track.vertex, 0)],
  ];
}

function numbersOfVertex(vertex) {
  return [
    ["Vertex", measured(vertex.row, 0)],
    ["z", measured(vertex.z, 4, "cm", 1 / vertex.weight)],
    ["tracks", measured(vertex.nTracks, 0)],
    ["Σ pT²", measured(vertex.sumPt2, 1, "GeV²")],
  ];
}

/** Puts the table of numbers beside the pointer, on the side where the window has room for it. */
function showNumbers(table, target, pointer) {
  table.hidden = target === null;
  if (target === null) return;

  table.replaceChildren();
  for (const [name, text] of target.track ? numbersOfTrack(target.track) : numbersOfVertex(target.vertex)) {
    if (text === null) continue;
    const row = table.insertRow();
    row.appendChild(document.createElement("th")).textContent = name;
    row.insertCell().textContent = text;
  }
  table.style.borderColor = (target.track ?? target.vertex).colour;

  const gap = 16;
  const beside = (place, size, room) => (place + gap + size < room ? place + gap : Math.max(place - gap - size, 0));
  table.style.left = `${beside(pointer.clientX, table.offsetWidth, innerWidth)}px`;
  table.style.top = `${beside(pointer.clientY, table.offsetHeight, innerHeight)}px`;
}

