// The few things that only the browser can do for the shell.
import { loadPlotly } from "../../player/web/plotly.js";

const root = document.documentElement;
const press = (key) => document.querySelector(`.st-key-${key} button:enabled`)?.click();
const fillScreen = () => root.requestFullscreen?.().catch(() => {});
let started = false;
let addressTimer;

function start({ modes, plotly }) {
  started = true;
  // Browsers grant full screen only during a click or a key press.
  window.addEventListener("click", ({ target }) => {
    if (!target.closest?.(".st-key-present button")) return;
    if (!root.classList.contains("dl-presenting")) fillScreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  }, true);
  if (modes.presenting) {
    const first = new AbortController();
    const fill = ({ target }) => {
      first.abort();
      if (!target.closest?.(".st-key-present")) fillScreen();
    };
    for (const type of ["click", "keyup"]) window.addEventListener(type, fill, { signal: first.signal });
  }
  // In the lesson a clicker turns its pages. The player has first claim, to finish an animation.
  window.addEventListener("keydown", (event) => {
    const button = { PageDown: "lesson-next", PageUp: "lesson-back" }[event.key];
    if (!button || !root.classList.contains("dl-lesson")) return;
    event.preventDefault();
    if (!event.repeat) press(button);
  });
  // A plain http address, as under --lan, has no clipboard API, and Streamlit's copy button would do nothing.
  window.addEventListener("click", ({ target }) => {
    const code = target.closest?.("button")?.closest("[data-testid=stCode]")?.querySelector("code");
    if (!code || navigator.clipboard) return;
    getSelection().selectAllChildren(code);
    document.execCommand("copy");
  }, true);
  // This takes about a second, so it starts while Python is still computing the page.
  loadPlotly(plotly);
}

export default function ({ data: bytes }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  if (!started) start(data);
  root.lang = data.language;
  for (const [mode, isOn] of Object.entries(data.modes)) root.classList.toggle(`dl-${mode}`, isOn);

  // Changing the address is slow enough to hold up the figure, so it waits until that has been drawn.
  clearTimeout(addressTimer);
  const path = location.pathname;
  addressTimer = setTimeout(() => path === location.pathname && showAddress(data.query), 250);
}

// st.query_params would add a history entry for every change, and so spoil the Back button.
function showAddress(query) {
  const search = query && `?${query}`;
  if (search === location.search) return;
  history.replaceState(history.state, "", location.pathname + search);
  // Community Cloud copies this message into the address of the page around our frame.
  if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: search }, "/");
}
