// The PNG and SVG buttons on a Streamlit page. Only the browser knows the frame, the zoom and the camera.
import { pictureButtons } from "./snapshot.js";

export default function ({ parentElement, data }) {
  const row = parentElement.querySelector(".dl-pictures") ?? parentElement.appendChild(document.createElement("div"));
  const find = () => document.querySelector(`.st-key-player-${data.player} .dl-player`);
  row.className = "dl-pictures";
  row.replaceChildren(...pictureButtons(find, data.name, data.labels));
}
