// Loads plotly.js once for the whole page, and holds every use of its private fields.
// We keep our own reference, because st.plotly_chart replaces window.Plotly.

export function loadPlotly(address) {
  window.plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.plotlyLoaded = undefined;
      reject(new Error(`Could not load ${address}`));
    };
    document.head.append(script);
  });
  return window.plotlyLoaded;
}

// Plotly notes the camera when the button is let go, but it glides on a little after that.
export function cameraOf(plot) {
  return plot._fullLayout?.scene?._scene?.getCamera();
}

// Where a flat figure's axes lie, and what turns their values into pixels.
export function plotArea(plot) {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
  return { ...box, x: toPixels(xaxis), y: toPixels(yaxis), xaxis, yaxis };
}

function toPixels(axis) {
  const origin = axis.r2l(axis.range[0]);
  const start = axis._id[0] === "x" ? 0 : axis._length;
  if (axis.type === "log") return (value) => start + axis._m * (Math.log10(value) - origin);
  return (value) => start + axis._m * (value - origin);
}
