// Looks up a scene's precomputed numbers and texts for the current setting of its dials.

export class Values {
  constructor(scene) {
    this.arrays = scene.arrays.map((array) => ({ ...array, values: decodeArray(array) }));
    this.texts = scene.texts.map((text) => ({
      ...text,
      values: typeof text.values === "string" ? text.values.split("|") : text.values,
    }));
  }

  text(number, at) {
    const text = this.texts[number];
    return text.values[placeOf(text, at)];
  }

  // `at.glide` is how far the clock has gone from this frame towards the next.
  numbers(number, at) {
    const array = this.arrays[number];
    const now = rowOf(array, at);
    if (!at.glide || !array.by.includes("frame")) return now;
    const next = rowOf(array, { ...at, frame: at.frame + 1 });
    return now.map((value, i) => (Number.isFinite(next[i]) ? value + at.glide * (next[i] - value) : value));
  }

  channels(mark, at) {
    if (mark.jumps) at = { ...at, glide: 0 };
    return Object.fromEntries(
      Object.entries(mark.channels).map(([name, number]) => [name, this.numbers(number, at)]),
    );
  }
}

function decodeArray({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return Float64Array.from(dtype === "f4" ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer));
}

function placeOf({ by, shape }, at) {
  return by.reduce((place, dial, axis) => place * shape[axis] + Math.min(at[dial], shape[axis] - 1), 0);
}

function rowOf(array, at) {
  const length = array.values.length / array.shape.reduce((product, size) => product * size, 1);
  const start = placeOf(array, at) * length;
  return array.values.subarray(start, start + length);
}
