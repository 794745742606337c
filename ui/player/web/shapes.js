// Turns marks into SVG. A `view` maps the Plotly figure's coordinates to pixels.

const DASHES = { solid: [], dash: [3, 2.2], dot: [0.1, 2.2] };

export const FILLED = ["circle", "diamond", "square"];
export const SYMBOLS = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  "circle-open": (r) => SYMBOLS.circle(r),
  diamond: (r) => `m0 ${-1.2 * r}l${1.2 * r} ${1.2 * r} ${-1.2 * r} ${1.2 * r} ${-1.2 * r} ${-1.2 * r}z`,
  square: (r) => `m${-0.9 * r} ${-0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
  x: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
  cross: (r) => `m${-r} 0h${2 * r}m${-r} ${-r}v${2 * r}`,
};

export function svgElement(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function createShape(mark, { scale, paper }) {
  const { color, width, dash, symbol, opacity } = mark.style;
  const stroke = { stroke: color, "stroke-width": width * scale, fill: "none" };
  const shaded = { ...stroke, "stroke-width": scale, fill: color, "fill-opacity": 0.22 };
  const looks = {
    label: { fill: color, stroke: paper, "stroke-width": 4, "paint-order": "stroke", "font-weight": 600 },
    boxes: shaded,
    squares: shaded,
    dots: FILLED.includes(symbol)
      ? { fill: color, stroke: paper, "stroke-width": 2.5 * scale, "paint-order": "stroke" }
      : { ...stroke, "stroke-width": 2.5 * scale },
  };
  const dashed = { ...stroke, "stroke-dasharray": DASHES[dash].map((run) => run * width * scale).join(" ") };
  return svgElement(mark.kind === "label" ? "text" : "path", {
    ...(looks[mark.kind] ?? dashed),
    opacity,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    "data-mark": mark.id ?? mark.kind,
  });
}

export function drawShape(element, mark, channels, view, text) {
  if (mark.kind === "label") return drawLabel(element, mark, channels, view, text);
  const outline = OUTLINES[mark.kind](channels, view, mark.style);
  if (element.getAttribute("d") !== outline) element.setAttribute("d", outline);
}

function drawLabel(element, mark, { x, y }, view, text) {
  const [right, up] = mark.offset;
  const [px, py] = [view.x(x[0]), view.y(y[0])];
  const shown = isNear(px, py, view) ? text : "";
  if (element.textContent !== shown) element.textContent = shown;
  if (!shown) return;
  element.setAttribute("x", px + right * view.scale);
  element.setAttribute("y", py - up * view.scale);
  element.setAttribute("text-anchor", right > 0 ? "start" : right < 0 ? "end" : "middle");
  element.setAttribute("dominant-baseline", "central");
}

const OUTLINES = {
  line({ x, y, upto }, view) {
    const last = Math.min(upto?.[0] ?? Infinity, x.length - 1);
    let outline = "";
    let pen = "";
    let [px, py] = [view.x(x[0]), view.y(y[0])];
    for (let i = 0; i < last; i++) {
      const nextX = view.x(x[i + 1]);
      const nextY = view.y(y[i + 1]);
      // Most steps of a long run move less than a pixel. They are drawn together, once they add up to one.
      if (i + 2 < last && Math.abs(nextX - px) < 1 && Math.abs(nextY - py) < 1) continue;
      const isPlain = pen && i + 1 <= last && isNear(px, py, view) && isNear(nextX, nextY, view);
      const part = isPlain ? null : visiblePart(px, py, nextX, nextY, view, Math.min(1, last - i));
      const from = part && pair(part[0], part[1]);
      if (part && from !== pen) outline += `M${from}`;
      pen = isPlain ? pair(nextX, nextY) : part ? pair(part[2], part[3]) : "";
      if (pen) outline += `L${pen}`;
      px = nextX;
      py = nextY;
    }
    return outline;
  },

  dots: (channels, view, style) =>
    eachItem(channels, view, (x, y) =>
      isNear(x, y, view) ? `M${pair(x, y)}${SYMBOLS[style.symbol]((style.size * view.scale) / 2)}` : "",
    ),

  segments: (channels, view) => eachItem(channels, view, (...ends) => segmentOutline(ends, view)),

  arrows: (channels, view, style) =>
    eachItem(channels, view, (x, y, xEnd, yEnd) => {
      const shaft = segmentOutline([x, y, xEnd, yEnd], view);
      if (!shaft || !isNear(xEnd, yEnd, view)) return shaft;
      const head = Math.min((5 + 2 * style.width) * view.scale, Math.hypot(xEnd - x, yEnd - y) / 2);
      const angle = Math.atan2(y - yEnd, x - xEnd);
      const barb = (turn) => pair(xEnd + head * Math.cos(angle + turn), yEnd + head * Math.sin(angle + turn));
      return `${shaft}M${barb(0.45)}L${pair(xEnd, yEnd)}L${barb(-0.45)}`;
    }),

  boxes: (channels, view) =>
    eachItem(channels, view, (...corners) => {
      const [x, y, xEnd, yEnd] = corners.map((pixel) => Math.max(-1e5, Math.min(pixel, 1e5)).toFixed(1));
      return corners.some(Number.isNaN) ? "" : `M${x} ${y}H${xEnd}V${yEnd}H${x}z`;
    }),

  squares: (channels, view) =>
    eachItem(channels, view, (x, y, _, yEnd) => {
      const side = Math.min(Math.abs(yEnd - y), 1e5);
      if (!isNear(x, y, view) || Number.isNaN(side)) return "";
      // Squares open towards the middle, and all wind the same way so that overlaps leave no holes.
      const left = x > view.width / 2 ? x - side : x;
      return `M${pair(left, yEnd < y ? y - side : y)}h${side.toFixed(1)}v${side.toFixed(1)}h${-side.toFixed(1)}z`;
    }),
};

// A channel with one value serves every item.
function eachItem(channels, view, outlineOf) {
  const { x, y, x_end = x, y_end = y } = channels;
  const lengths = [x, y, x_end, y_end].map((values) => values.length);
  const count = Math.min(...lengths) && Math.max(...lengths);
  const item = (values, i) => values[values.length === 1 ? 0 : i];
  let outline = "";
  for (let i = 0; i < count; i++) {
    outline += outlineOf(view.x(item(x, i)), view.y(item(y, i)), view.x(item(x_end, i)), view.y(item(y_end, i)));
  }
  return outline;
}

function segmentOutline(ends, view) {
  const part = visiblePart(...ends, view, 1);
  return part ? `M${pair(part[0], part[1])}L${pair(part[2], part[3])}` : "";
}

const BLEED = 30;

function isNear(x, y, view) {
  return x > -BLEED && x < view.width + BLEED && y > -BLEED && y < view.height + BLEED;
}

// Browsers misdraw the huge coordinates of a diverging run, so segments are cut to the view first.
function visiblePart(x, y, xEnd, yEnd, view, leave) {
  if (!Number.isFinite(x + y + xEnd + yEnd)) return null;
  let enter = 0;
  for (const [start, change, size] of [[x, xEnd - x, view.width], [y, yEnd - y, view.height]]) {
    const [near, far] = [(-BLEED - start) / change, (size + BLEED - start) / change];
    enter = Math.max(enter, Math.min(near, far));
    leave = Math.min(leave, Math.max(near, far));
  }
  if (!(enter < leave)) return null;
  return [x + enter * (xEnd - x), y + enter * (yEnd - y), x + leave * (xEnd - x), y + leave * (yEnd - y)];
}

function pair(x, y) {
  return `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
}
