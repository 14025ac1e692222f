import { all, onClick } from "./dom.js";

/** @param {HTMLElement} tab */
const siblings = (tab) => all(":scope > [role=tab]", tab.parentElement ?? tab);

/** @param {HTMLElement} chosen */
export function select(chosen) {
  for (const tab of siblings(chosen)) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    document
      .getElementById(tab.getAttribute("aria-controls") ?? "")
      ?.toggleAttribute("hidden", tab !== chosen);
  }
  chosen.dispatchEvent(new Event("selected"));
}

onClick("[role=tab]", select);

document.addEventListener("keydown", (event) => {
  const tab = event.target;
  if (!(tab instanceof HTMLElement) || tab.role !== "tab") return;
  const tabs = siblings(tab);
  const here = tabs.indexOf(tab);
  const wanted = { ArrowLeft: here - 1, ArrowRight: (here + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  const next = wanted === undefined ? undefined : tabs.at(wanted);
  if (!next) return;
  event.preventDefault();
  select(next);
  next.focus();
});
