// Starts the player in a saved page, which has no server to answer it.
import { Player } from "./player.js";
import { pictureButtons } from "./snapshot.js";

const saved = JSON.parse(document.getElementById("saved").textContent);
const standalone = new Player(document.querySelector("main"), window.Plotly);
// Plotly measures its labels once, so the font must be there first.
await document.fonts.load('1em "Source Sans"');
standalone.show(saved.scene);
for (const button of standalone.root.querySelectorAll("button[data-event]")) {
  // A button that is also a table's cell, or that shows a choice, stays as plain text.
  const text = document.createElement("b");
  if (button.matches("table *, [aria-pressed=true]")) text.append(...button.childNodes);
  button.replaceWith(text);
}
document.querySelector(".dl-pictures").append(...pictureButtons(() => standalone.root, saved.name, saved.labels));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => standalone.refresh());
