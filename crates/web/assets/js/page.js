// What every page gets: times in the reader's zone, confirmations, copying and parts that refresh.
import { all, fragment, onClick } from "./dom.js";
import { text } from "./text.js";

const language = document.documentElement.lang === "nl" ? "nl-BE" : "en-GB";
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
/** @type {Intl.DateTimeFormatOptions} */
const parts = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
const moment = new Intl.DateTimeFormat(language, { ...parts, second: "2-digit" });
const deadline = new Intl.DateTimeFormat(language, { ...parts, weekday: "short", timeZoneName: "short" });

/** @param {ParentNode} root */
export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = (time.classList.contains("deadline") ? deadline : moment).format(
      new Date(time.dateTime),
    );
  }
}
localiseTimes(document);

// The server fills these fields in UTC and reads them in the zone that the form names.
for (const field of all("input[name=time_zone]")) {
  if (!(field instanceof HTMLInputElement)) continue;
  field.value = zone;
  for (const input of field.form?.querySelectorAll("input") ?? []) {
    if (input.type !== "datetime-local" || !input.value) continue;
    const instant = new Date(`${input.value}Z`);
    input.value = new Date(instant.getTime() - instant.getTimezoneOffset() * 60_000)
      .toISOString()
      .slice(0, 16);
  }
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

onClick("[data-copy]", async (button) => {
  const field = button.parentElement?.querySelector("input[readonly]");
  if (!(field instanceof HTMLInputElement)) return;
  field.select();
  // There is no clipboard without TLS; the text is then at least selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = text("copied");
});

document.addEventListener("click", ({ target }) => {
  for (const menu of all("details.menu[open]"))
    if (target instanceof Node && !menu.contains(target)) menu.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const menu of all("details.menu[open]")) menu.removeAttribute("open");
});

// A part that shows work in progress is fetched again for as long as the server marks it so.
async function refresh() {
  const part = document.querySelector("[data-busy]");
  if (!part) return;
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const reply = await fetch(location.href).catch(() => null);
  const fresh = reply?.ok && fragment(await reply.text()).getElementById(part.id);
  if (fresh) {
    localiseTimes(fresh);
    part.replaceWith(fresh);
  }
  await refresh();
}
void refresh();
