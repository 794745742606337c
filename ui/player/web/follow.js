// The geometry that follows a dragged dot until Python's answer arrives. Nothing is fitted here.

export function followDrag(marks, channels, drag) {
  const byId = (id) => channels[marks.findIndex((mark) => mark.id === id)];
  const dragged = byId(drag.name);
  if (!dragged) return;
  for (const axis of drag.axes) dragged[axis] = dragged[axis].map((old, i) => (i === drag.index ? drag[axis] : old));

  marks.forEach((mark, i) => {
    if (mark.through === drag.name) channels[i].y = channels[i].x.map((x) => heightOn(dragged, x));
  });
  marks.forEach((mark, i) => {
    if (!mark.between) return;
    const [points, ...curves] = mark.between.map(byId);
    const curve = curves.find(({ y }) => Number.isFinite(y[0]));
    channels[i] = { x: points.x, y: points.y, y_end: points.x.map((x) => heightOn(curve, x)) };
  });
}

// The height of a polyline at x, continued straight past its ends.
function heightOn(polyline, x) {
  let i = 1;
  while (i < polyline.x.length - 1 && polyline.x[i] < x) i++;
  const share = (x - polyline.x[i - 1]) / (polyline.x[i] - polyline.x[i - 1]);
  return polyline.y[i - 1] + share * (polyline.y[i] - polyline.y[i - 1]);
}
