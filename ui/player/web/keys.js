// Space, the arrows and a clicker's PageUp and PageDown drive the page's first player, wherever the focus is.

const ACTIONS = {
  " ": (clock) => clock.toggle(),
  ArrowRight: (clock) => clock.step(1),
  ArrowLeft: (clock) => clock.step(-1),
  PageDown: (clock) => clock.step(1),
  PageUp: (clock) => clock.step(-1),
};
const TYPING = `textarea, [contenteditable=true], canvas[tabindex], [role=listbox], [role=combobox][aria-expanded=true],
  input:not([type=range], [type=checkbox], [type=radio], [role=combobox])`;
const CONTROL = "a, button, input, select, summary, [role=slider], [role=tab], [role=radio]";

export function listenForKeys(player, signal) {
  // Someone who reached a control by Tab means to work it; a control left focused by a click is ignored.
  let tabbed = false;
  window.addEventListener("pointerdown", () => (tabbed = false), { capture: true, signal });

  const handle = (event) => {
    if (event.key === "Tab") tabbed = true;
    let action = ACTIONS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (!player.isFirst || !player.clock.last || event.target.closest?.(TYPING)) return;
    const isClicker = event.key.startsWith("Page");
    // A page may keep the clicker for turning its own pages. Then it only hurries an animation to its end.
    if (isClicker && getComputedStyle(player.root).getPropertyValue("--dl-leaves-clicker")) {
      if (event.key !== "PageDown" || event.type !== "keydown" || !player.clock.playing) return;
      action = (clock) => clock.stopAt(Infinity);
    }
    const isSliderArrow = event.key !== " " && event.target.dataset?.dial;
    if (!isClicker && (isSliderArrow || (tabbed && event.target.closest?.(CONTROL)))) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keydown" && !(event.repeat && event.key === " ")) action(player.clock);
  };
  // In the capture phase, or a focused Streamlit widget would take the key first.
  for (const type of ["keydown", "keyup"]) window.addEventListener(type, handle, { capture: true, signal });
}
