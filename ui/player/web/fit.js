// How tall the panels can be while the transport and the read-outs stay in view without scrolling.

const SHORTEST_EM = 11;
const TALLEST_EM = 44;
// Some slack is left unused, or the figures would jump whenever a sentence took one line fewer.
const SLACK_PIXELS = 40;

export function fitPanels({ root, row, details }) {
  const style = getComputedStyle(root);
  const em = parseFloat(style.fontSize);
  const [box, panels] = [root.getBoundingClientRect(), row.getBoundingClientRect()];
  let top = panels.top;
  for (let around = root; around; around = around.parentElement) top += around.scrollTop;
  const unfitted = style.getPropertyValue("--dl-fits-details") && details.offsetHeight < 7.5 * em ? 0 : details.offsetHeight;
  const below = box.bottom - panels.bottom - unfitted;
  // Room for the first line of whatever follows, as a sign that there is more.
  const reserve = em * (parseFloat(style.getPropertyValue("--dl-reserve")) || 2.4);
  const room = Math.max(SHORTEST_EM * em, Math.min(innerHeight - top - below - reserve, TALLEST_EM * em));
  const spare = room - parseFloat(root.style.getPropertyValue("--dl-fitted-height"));
  if (!(spare > -reserve && spare < SLACK_PIXELS)) root.style.setProperty("--dl-fitted-height", `${Math.floor(room)}px`);
}
