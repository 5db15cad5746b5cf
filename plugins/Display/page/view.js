// A view is one projection of the scene, which the user can zoom and pan.

/** A projection gives a point's two coordinates on the screen, in cm. */
const alongBeam = {
  labels: ["x (cm)", "y (cm)"],
  keepsShape: true,
  across: (point) => point.x,
  up: (point) => point.y,
};

const fromSide = {
  labels: ["z (cm)", "±r (cm)"],
  keepsShape: false,
  across: (point) => point.z,
  up: (point) => point.side * point.r,
};

class View {
  /** The room for the axes' numbers, in screen pixels. */
  static axisRoom = { left: 48, bottom: 24 };
  static leastZoom = 0.25;
  static mostZoom = 20000;

  /** `homeOf(scene)` gives what the view shows at first: the `centre` and the `size` of a box, in cm. */
  constructor(figure, projection, homeOf) {
    this.figure = figure;
    this.projection = projection;
    this.homeOf = homeOf;
    // Pointing draws on a canvas of its own, so that the event need not be drawn again.
    [this.picture, this.overlay] = [...figure.querySelectorAll("canvas")].map((canvas) => canvas.getContext("2d"));
    this.reset();
    this.resize();
  }

  reset() {
    this.zoom = 1;
    this.shift = { across: 0, up: 0 }; // of the centre from that of the home box, in cm
    this.isStale = true;
  }

  resize() {
    this.width = this.figure.clientWidth;
    this.height = this.figure.clientHeight;
    for (const context of [this.picture, this.overlay]) {
      context.canvas.width = this.width * devicePixelRatio;
      context.canvas.height = this.height * devicePixelRatio;
      context.scale(devicePixelRatio, devicePixelRatio);
    }
    const { width, height } = this.picture.canvas;
    this.hitImage = new ImageData(Math.max(width, 1), Math.max(height, 1));
    this.isStale = true;
  }

  show(scene) {
    this.home = this.homeOf(scene);
    this.outline = outlineOf(scene.modules, this.projection);
    this.isStale = true;
  }

  /** Gives the screen pixels for each cm, and the pixel at which both coordinates are 0. */
  frame() {
    const width = this.width - View.axisRoom.left;
    const height = this.height - View.axisRoom.bottom;
    let scaleAcross = (this.zoom * width) / this.home.size.across;
    let scaleUp = (this.zoom * height) / this.home.size.up;
    if (this.projection.keepsShape) {
      scaleAcross = Math.min(scaleAcross, scaleUp);
      scaleUp = scaleAcross;
    }
    const originX = View.axisRoom.left + width / 2 - scaleAcross * (this.home.centre.across + this.shift.across);
    const originY = height / 2 + scaleUp * (this.home.centre.up + this.shift.up);
    return { scaleAcross, scaleUp, originX, originY };
  }

  /** Gives two functions, `x` and `y`, which place a point of the scene on the screen. */
  screen() {
    const { scaleAcross, scaleUp, originX, originY } = this.frame();
    const { across, up } = this.projection;
    return { x: (point) => originX + scaleAcross * across(point), y: (point) => originY - scaleUp * up(point) };
  }

  /** The coordinates in cm of a screen pixel. */
  coordinatesAt(x, y) {
    const { scaleAcross, scaleUp, originX, originY } = this.frame();
    return { across: (x - originX) / scaleAcross, up: (originY - y) / scaleUp };
  }

  /** Moves the view so that a place, in cm, is at a screen pixel. */
  bring(place, x, y) {
    const there = this.coordinatesAt(x, y);
    this.shift.across += place.across - there.across;
    this.shift.up += place.up - there.up;
    this.isStale = true;
  }

  /** What is under the pointer stays there. */
  zoomAt(x, y, factor) {
    const place = this.coordinatesAt(x, y);
    this.zoom = Math.min(Math.max(this.zoom * factor, View.leastZoom), View.mostZoom);
    this.bring(place, x, y);
  }
}

/** Most modules hide behind another in a projection, so this keeps one of each shape. */
function outlineOf(modules, projection) {
  const binsPerCm = 4;
  const shapes = new Map();
  for (const module of modules) {
    const side = module.corners[0].side;
    const corners = module.corners.map((corner) => ({ ...corner, side }));
    const bins = corners.flatMap((corner) => [projection.across(corner), projection.up(corner)]);
    const key = bins.map((coordinate) => Math.round(coordinate * binsPerCm)).join();
    // Seen along the beam, the disks cover everything else, so they are drawn faintly.
    const isFaint = projection === alongBeam && !module.barrel;
    shapes.set(key, { corners, isFaint });
  }
  return [...shapes.values()];
}

function wholeAlongBeam({ extent }) {
  const size = 2.1 * extent.r;
  return { centre: { across: 0, up: 0 }, size: { across: size, up: size } };
}

function wholeFromSide({ extent }) {
  const centre = { across: (extent.lowZ + extent.highZ) / 2, up: 0 };
  return { centre, size: { across: 1.05 * (extent.highZ - extent.lowZ), up: 2.4 * extent.r } };
}

/** The luminous region of the LHC, within the beam pipe. */
function nearBeam() {
  return { centre: { across: 0, up: 0 }, size: { across: 26, up: 1.2 } };
}

