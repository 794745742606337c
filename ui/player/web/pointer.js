// Mouse and touch on one flat panel: drag a dot, scrub a dial, click, or tap a dot twice to remove it.

const TAP_PIXELS = 5;
const DOUBLE_TAP_MS = 450;

export function followPointer(panel, player) {
  const area = panel.area;
  let lastTap = null;

  const scrubs = () => Object.keys(panel.spec.scrub).length > 0;
  const grabbed = (event, reach) => panel.view && panel.dotNear(panel.pixelOf(event), reach);

  area.addEventListener("pointermove", (event) => {
    if (event.buttons || !panel.view) return;
    const cursor = grabbed(event, 14) ? "grab" : scrubs() ? "move" : panel.spec.click ? "crosshair" : "";
    area.style.setProperty("--dl-cursor", cursor || "auto");
  });

  // A touch that misses everything still scrolls the page.
  const holdPage = (event) => {
    if (panel.view && (scrubs() || grabbed(event.touches[0], 24))) event.preventDefault();
  };
  area.addEventListener("touchstart", holdPage, { passive: false, capture: true });

  area.addEventListener("pointerdown", (down) => {
    if (down.button || !down.isPrimary || !panel.view || down.target.closest("button")) return;
    const dot = grabbed(down, down.pointerType === "touch" ? 24 : 14);
    if (!dot && !panel.contains(down)) return;
    let moved = false;

    const move = (event) => {
      const first = !moved;
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > TAP_PIXELS;
      if (dot && moved) player.drag(panel, { ...dot, ...panel.pointOf(event) }, first);
      else if (!dot) scrub(event);
    };
    const scrub = (event) => {
      const point = panel.pointOf(event);
      for (const [axis, name] of Object.entries(panel.spec.scrub)) player.dials.turnTowards(name, point[axis]);
    };
    const tap = (event) => {
      if (!dot) return panel.spec.click && player.send({ type: "click", name: panel.spec.click, ...panel.pointOf(event) });
      const { name, index } = dot;
      const again = lastTap?.name === name && lastTap.index === index && event.timeStamp - lastTap.time < DOUBLE_TAP_MS;
      lastTap = again ? null : { name, index, time: event.timeStamp };
      if (again) player.send({ type: "remove", name, index });
    };

    // Plotly covers the page while the button is down, so the rest of the gesture is heard at the window.
    const gesture = new AbortController();
    const finish = (event) => {
      gesture.abort();
      if (!dot) Object.values(panel.spec.scrub).forEach((name) => player.dials.letGo(name));
      if (moved) player.drop();
      else if (event.type === "pointerup") tap(event);
    };
    window.addEventListener("pointermove", move, gesture);
    window.addEventListener("pointerup", finish, gesture);
    window.addEventListener("pointercancel", finish, gesture);
    if (!dot) scrub(down);
  }, true);
}
