// Turns an event's tables into things to draw. Lengths are in cm, and count from the beam spot.

const noVertex = -1;
const colours = {
  hardestVertex: "#ffe14d",
  noVertex: "#8794ab",
  hitBytes: [190, 205, 232, 255],
  barrel: "#6f9be880",
  disk: "#6f9be81c",
  text: "#a9b8d0",
  background: "#0a101e",
  pointedAt: "#ffffff",
};

/** `side` is +1 or -1. It says whether the point is drawn above or below the beam in r and z. */
function makePoint(x, y, z, side = y < 0 ? -1 : 1) {
  return { x, y, z, r: Math.hypot(x, y), side };
}

/** A table is an object of columns, or null. This gives an object for each row, with its index as `row`. */
function rowsOf(table) {
  if (table === null) return [];
  const names = Object.keys(table);
  return table[names[0]].map((_, row) => {
    const values = { row };
    for (const name of names) values[name] = table[name][row] ?? NaN;
    return values;
  });
}

function makeModules(rectangles, beamSpot) {
  const cornerSigns = [[-1, -1], [-1, 1], [1, 1], [1, -1]];
  return rectangles.map(([barrel, centre, halfWidth, halfLength]) => {
    const corners = cornerSigns.map(([across, along]) => {
      const coordinate = (i) => centre[i] + across * halfWidth[i] + along * halfLength[i] - beamSpot[i];
      return makePoint(coordinate(0), coordinate(1), coordinate(2));
    });
    return { barrel, corners };
  });
}

/** The cylinder that holds all the points. Without any, it is about the size of CMS's Phase-1 pixel detector. */
function extentOf(points) {
  if (points.length === 0) return { r: 16.5, lowZ: -52, highZ: 52 };
  const margin = 0.01; // It gives a size to a single point.
  const extent = { r: 0, lowZ: Infinity, highZ: -Infinity };
  for (const point of points) {
    extent.r = Math.max(extent.r, point.r + margin);
    extent.lowZ = Math.min(extent.lowZ, point.z - margin);
    extent.highZ = Math.max(extent.highZ, point.z + margin);
  }
  return extent;
}

/** Neighbours along the beam get hues that are far apart. Yellow is kept for the hardest vertex, which is row 0. */
function colourOfVertex(row, placeAlongBeam) {
  if (row === 0) return colours.hardestVertex;
  const goldenSection = 0.618034;
  const firstHue = 90;
  const hues = 300;
  const hue = firstHue + hues * ((placeAlongBeam * goldenSection) % 1);
  return `hsl(${hue.toFixed(0)}, 85%, 64%)`;
}

function makeVertices(table) {
  const vertices = rowsOf(table);
  const alongBeam = [...vertices].sort((a, b) => a.z - b.z);
  alongBeam.forEach((vertex, place) => {
    vertex.colour = colourOfVertex(vertex.row, place);
    vertex.point = makePoint(0, 0, vertex.z);
  });
  return vertices;
}

/** The point that a track reaches after this arc in x and y. A positive curvature turns it clockwise. */
function pointOnTrack(track, arc) {
  const tip = track.tip ?? 0;
  const halfTurn = (track.curvature * arc) / 2;
  const chord = halfTurn === 0 ? arc : (arc * Math.sin(halfTurn)) / halfTurn;
  const x = tip * Math.sin(track.phi) + chord * Math.cos(track.phi - halfTurn);
  const y = -tip * Math.cos(track.phi) + chord * Math.sin(track.phi - halfTurn);
  const z = (track.zip ?? 0) + arc * Math.sinh(track.eta);
  return makePoint(x, y, z, track.side);
}

/** The arc after which a track is this far from the beam. One that never gets there ends after half a turn. */
function arcToRadius(track, radius) {
  const curvature = Math.abs(track.curvature);
  if (curvature === 0) return radius;
  return (2 * Math.asin(Math.min(1, (curvature * radius) / 2))) / curvature;
}

/** A track ends at its last hit. If that is unknown, it ends where it leaves the detector. */
function lengthOfTrack(track, extent) {
  if (track.hits.length > 0) return arcToRadius(track, track.hits.at(-1).r);
  const endZ = track.eta > 0 ? extent.highZ : extent.lowZ;
  const arcToEnd = Math.abs((endZ - (track.zip ?? 0)) / Math.sinh(track.eta));
  return Math.min(arcToRadius(track, extent.r), arcToEnd);
}

/** The steps are so short that the line stays within `tolerance` of the helix. */
function pointsOfTrack(track, extent) {
  const tolerance = 0.005;
  const fewestSteps = 2;
  const length = lengthOfTrack(track, extent);
  const steps = Math.max(fewestSteps, Math.ceil(length * Math.sqrt(Math.abs(track.curvature) / (8 * tolerance))));
  const points = [];
  for (let step = 0; step <= steps; ++step) points.push(pointOnTrack(track, (length * step) / steps));
  return points;
}

function hitsOfTrack(track, trackHits, hits) {
  if (trackHits === null || track.firstHit === undefined) return [];
  const rows = trackHits.hit.slice(track.firstHit, track.firstHit + track.nHits);
  return rows.map((row) => hits[row]).filter((hit) => hit !== undefined);
}

function makeTracks(event, hits, vertices, extent) {
  const tracks = rowsOf(event.tracks).filter((track) => track.pt > 0);
  for (const track of tracks) {
    track.vertex ??= noVertex;
    track.curvature = (track.charge * event.gevPerCm) / track.pt;
    track.hits = hitsOfTrack(track, event.trackHits, hits);
    // A track and its hits stay on one side in r and z, even if they cross y = 0.
    track.side = Math.sin(track.phi) < 0 ? -1 : 1;
    for (const hit of track.hits) hit.side = track.side;
    track.points = pointsOfTrack(track, extent);
    track.colour = colours.noVertex;
    if (track.vertex !== noVertex) {
      track.colour = vertices[track.vertex]?.colour ?? colourOfVertex(track.vertex, track.vertex);
    }
  }
  // What is drawn last lies on top: first come the tracks without a vertex, and last those of the hardest.
  const depth = (track) => (track.vertex === noVertex ? Number.MAX_SAFE_INTEGER : track.vertex);
  return tracks.sort((a, b) => depth(b) - depth(a));
}

function makeScene(event, rectangles) {
  const modules = makeModules(rectangles, event.beamSpot);
  const hits = rowsOf(event.hits).map((hit) => makePoint(hit.xGlobal, hit.yGlobal, hit.zGlobal));
  const finiteHits = hits.filter((hit) => Number.isFinite(hit.r + hit.z));
  const extent = extentOf(modules.length > 0 ? modules.flatMap((module) => module.corners) : finiteHits);
  const vertices = makeVertices(event.vertices);
  const tracks = makeTracks(event, hits, vertices, extent);
  return { modules, hits, vertices, tracks, extent };
}

