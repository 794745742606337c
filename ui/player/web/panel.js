// One panel: a still Plotly figure, with the moving marks in a transparent layer above it.
import { followDrag } from "./follow.js";
import { cameraOf, plotArea } from "./plotly.js";
import { followPointer } from "./pointer.js";
import { createShape, drawShape, svgElement } from "./shapes.js";

const PLOTLY_CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, scrollZoom: false };

export class Panel {
  constructor(player) {
    this.player = player;
    this.element = document.createElement("figure");
    this.element.innerHTML = `<figcaption></figcaption><div class="dl-area"><div class="dl-plot" role="img"></div>
      <button type="button" class="dl-unzoom" hidden></button></div>`;
    this.heading = this.element.querySelector("figcaption");
    this.area = this.element.querySelector("div");
    /** @type {any} Plotly adds its own fields. */
    this.plot = this.area.querySelector("div");
    this.unzoom = this.area.querySelector("button");
    this.layer = this.area.appendChild(svgElement("svg", { class: "dl-marks", "aria-hidden": true }));
    this.unzoom.onclick = () => this.drawFigure();
    followPointer(this, player);
    this.area.addEventListener("pointerdown", () => this.holdWhileTurning(), true);
  }

  load(spec, words) {
    // Marks wait for their own figure's axes.
    this.isStale ||= spec.figure !== this.spec?.figure;
    this.spec = spec;
    this.element.style.flexGrow = spec.weight;
    this.heading.innerHTML = spec.heading;
    this.plot.setAttribute("aria-label", spec.description);
    this.unzoom.textContent = words.unzoom;
    this.shapes = null;
  }

  // Redraws the Plotly figure only if it, its size or the theme has changed.
  async refresh(look, size) {
    if (JSON.stringify(look) !== JSON.stringify(this.look)) this.shapes = null;
    this.look = look;
    this.size = size;
    const marks3d = this.spec.marks.filter((mark) => "z" in mark.channels).map((mark) => mark.style);
    const drawn = this.spec.figure + JSON.stringify([look, size, marks3d]);
    if ((drawn === this.drawn && !this.isStale) || !size.width) return;
    this.drawn = drawn;
    await this.drawFigure();
  }

  async drawFigure() {
    const { data, layout } = JSON.parse(this.spec.figure);
    const { scale, font, ink } = this.look;
    const Plotly = this.player.Plotly;
    if (this.is3d !== undefined && this.is3d !== "scene" in layout) Plotly.purge(this.plot);
    this.is3d = "scene" in layout;
    Object.assign(layout, this.size, { font: { family: font, color: ink, size: 13 * scale } });
    for (const side of "lrtb") if (layout.margin) layout.margin[side] *= scale;
    for (const trace of data) {
      if (trace.line?.width) trace.line.width *= scale;
      if (typeof trace.marker?.size === "number") trace.marker.size *= scale;
    }
    const usesPointer = Object.keys(this.spec.scrub).length || this.spec.marks.some((mark) => mark.drag);
    if (!this.is3d && (usesPointer || matchMedia("(pointer: coarse)").matches)) layout.dragmode = false;
    if (this.is3d) {
      this.firstMarkTrace = data.length;
      data.push(...this.spec.marks.map((mark, i) => ({ ...trace3d(mark, scale), ...points3d(this.channels[i]) })));
      this.drawn3d = this.moment;
      layout.scene.camera = cameraOf(this.plot) ?? layout.scene.camera;
    }
    await Plotly.react(this.plot, data, layout, PLOTLY_CONFIG);
    this.plot.removeAllListeners("plotly_relayout");
    this.plot.on("plotly_relayout", (changes) => {
      // A double click is reported too, though it changes nothing.
      if (Object.keys(changes).length) this.unzoom.hidden = this.is3d;
      this.align();
    });
    this.unzoom.hidden = true;
    this.isStale = false;
    this.align();
  }

  align() {
    this.view = null;
    this.layer.style.display = this.is3d ? "none" : "";
    if (!this.is3d) {
      this.view = { ...plotArea(this.plot), scale: this.look.scale };
      const { left, top, width, height } = this.view;
      this.layer.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
    this.player.redraw();
  }

  draw(values, at, previewing, drag) {
    const marks = this.spec.marks;
    const showsPreview = previewing && marks.some((mark) => mark.preview);
    const isShown = (mark) => Boolean(mark.preview) === showsPreview;
    this.channels = marks.map((mark) => (isShown(mark) ? values.channels(mark, at) : { x: [], y: [], z: [] }));
    this.moment = { values, state: JSON.stringify([at, showsPreview]) };
    if (this.isStale) return;
    if (this.is3d) return this.draw3d();
    if (!this.view) return;
    if (drag) followDrag(marks, this.channels, drag);
    if (!this.shapes) {
      this.shapes = marks.map((mark) => createShape(mark, this.look));
      this.layer.replaceChildren(...this.shapes);
    }
    marks.forEach((mark, i) => {
      const text = typeof mark.text === "number" ? values.text(mark.text, at) : mark.text;
      drawShape(this.shapes[i], mark, this.channels[i], this.view, text);
    });
  }

  // In 3D the marks are Plotly's own traces. Restyling one during a turn would snap the camera back.
  draw3d() {
    const unchanged = this.drawn3d.values === this.moment.values && this.drawn3d.state === this.moment.state;
    if (unchanged || this.turning || !this.channels.length || !this.plot.data) return;
    this.drawn3d = this.moment;
    const points = this.channels.map(points3d);
    const along = (axis) => points.map((each) => each[axis]);
    const traces = this.channels.map((_, i) => this.firstMarkTrace + i);
    this.plot.layout.scene.camera = cameraOf(this.plot);
    this.player.Plotly.restyle(this.plot, { x: along("x"), y: along("y"), z: along("z") }, traces);
  }

  holdWhileTurning() {
    if (!this.is3d) return;
    this.turning = true;
    const turn = new AbortController();
    const release = () => {
      turn.abort();
      this.turning = false;
      this.player.redraw();
    };
    window.addEventListener("pointerup", release, turn);
    window.addEventListener("pointercancel", release, turn);
  }

  pixelOf({ clientX, clientY }) {
    const box = this.layer.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  contains(event) {
    const [x, y] = this.pixelOf(event);
    return x >= 0 && x <= this.view.width && y >= 0 && y <= this.view.height;
  }

  pointOf(event) {
    const [x, y] = this.pixelOf(event);
    const { xaxis, yaxis, width, height } = this.view;
    return { x: xaxis.p2c(Math.max(0, Math.min(x, width))), y: yaxis.p2c(Math.max(0, Math.min(y, height))) };
  }

  dotNear([x, y], reach) {
    let nearest = null;
    this.spec.marks.forEach((mark, m) => {
      if (!mark.drag) return;
      const dots = this.channels[m];
      dots.x.forEach((_, index) => {
        const distance = Math.hypot(this.view.x(dots.x[index]) - x, this.view.y(dots.y[index]) - y);
        const gap = distance - (mark.style.size * this.view.scale) / 2;
        if (!(gap <= reach)) return;
        reach = gap;
        nearest = { name: mark.id, index, axes: mark.drag, rewinds: mark.rewinds };
      });
    });
    return nearest;
  }

  remove() {
    this.player.Plotly.purge(this.plot);
    this.element.remove();
  }
}

function points3d({ x, y, z, upto }) {
  const reached = (values) => Array.from(values.slice(0, (upto?.[0] ?? Infinity) + 1));
  return { x: reached(x), y: reached(y), z: reached(z) };
}

function trace3d({ kind, style }, scale) {
  const { color, width, dash, size, symbol, opacity } = style;
  const look = kind === "dots"
    ? { mode: "markers", marker: { color, symbol, size: 0.55 * size * scale } }
    : { mode: "lines", line: { color, dash, width: 2 * width * scale } };
  return { type: "scatter3d", hoverinfo: "skip", opacity, ...look };
}
