// The draggable borders between description, editor and feedback, and the description's frame.
import { all } from "./dom.js";
import { recall, remember } from "./memory.js";

for (const handle of all("[role=separator][data-share]")) {
  const area = handle.parentElement ?? handle;
  const name = handle.dataset.share ?? "";
  const upright = handle.ariaOrientation === "vertical";
  const share = (/** @type {number} */ wanted) => {
    const percent = String(Math.round(Math.min(Math.max(wanted, 15), 85)));
    area.style.setProperty(`--${name}`, `${percent}%`);
    handle.ariaValueNow = percent;
    remember(name, percent);
  };
  const saved = recall(name);
  if (saved) share(Number(saved));
  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const box = area.getBoundingClientRect();
    share(100 * (upright ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  });
  handle.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
    if (step) share(Number(handle.ariaValueNow) + step);
  });
}

// The frame runs an author's scripts. A height is all that the page takes from it.
const frame = document.querySelector("iframe.description");
if (frame instanceof HTMLIFrameElement) {
  addEventListener("message", ({ source, data }) => {
    if (source === frame.contentWindow && Number.isFinite(data?.height))
      frame.style.setProperty("--height", `${data.height}px`);
  });
  // The frame may have loaded before this script.
  frame.contentWindow?.postMessage("height?", "*");
}
