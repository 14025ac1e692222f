// Keeps the teacher's grid of students by exercises up to date.
import { fragment, one } from "./dom.js";

const grid = one("#grid", HTMLElement);
const state = one("#grid-state", HTMLElement);
let since = grid.dataset.since;

async function update() {
  const reply = document.hidden
    ? null
    : await fetch(`${grid.dataset.changes}&since=${since}`).catch(() => null);
  /** @type {{since: string, cells: {user: number, column: number, html: string}[]} | null} */
  const news = reply?.ok ? await reply.json().catch(() => null) : null;
  state.dataset.live = String(news !== null);
  for (const { user, column, html } of news?.cells ?? []) {
    const row = document.getElementById(`student-${user}`);
    // Someone who has joined since the page was made.
    if (!row) return location.reload();
    const cell = row.children[column + 1];
    const fresh = fragment(html);
    if (cell.firstElementChild?.isEqualNode(fresh.firstElementChild)) continue;
    cell.replaceChildren(fresh);
    cell.animate({ backgroundColor: ["var(--accent-soft)", "transparent"] }, 1500);
  }
  if (news?.cells.length) {
    grid.querySelectorAll("[data-solved]").forEach((total, column) => {
      total.textContent = String(grid.querySelectorAll(`tbody td:nth-child(${column + 2}) > .solved`).length);
    });
  }
  since = news?.since ?? since;
  setTimeout(update, 1000);
}
setTimeout(update, 1000);
