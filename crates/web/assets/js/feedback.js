// The feedback panel. The server renders all of it; this puts the pieces in place as they arrive.
import { all, fragment, make, onClick, one } from "./dom.js";
import { follow } from "./follow.js";
import { forgetUnseen, highlight } from "./highlight.js";
import { select } from "./tabs.js";
import { text } from "./text.js";

/** @typedef {import("./notes.js").Note} Note */
/** @typedef {{tab: number, title: string, accepted: boolean, id: string, html: string}} Ended */

/** While a submission runs, a tab shows this many contexts and counts the rest. */
const SHOWN_LIVE = 200;

const moreInView = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && target instanceof HTMLElement) void loadRows(target);
  }
});

/** @param {ParentNode} root */
function enliven(root) {
  highlight(root);
  for (const button of all("[data-rows][data-more]", root)) moreInView.observe(button);
  if (root instanceof Element && root.matches("[data-more]")) moreInView.observe(root);
  // A judge's style sheet applies inside a shadow tree only, so that it cannot restyle the page.
  for (const host of all("[data-css]", root)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(host.dataset.css ?? "");
    const shadow = host.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(fragment(host.dataset.html ?? ""));
    delete host.dataset.css;
  }
}

/**
 * Puts a part that was too large to send at once in the place of its stand-in.
 * @param {HTMLElement} standIn
 * @param {string} url
 */
async function load(standIn, url) {
  if (standIn.ariaBusy) return;
  standIn.ariaBusy = "true";
  const reply = await fetch(url).catch(() => null);
  const part = reply?.ok && fragment(await reply.text());
  standIn.ariaBusy = null;
  if (!part) return;
  const added = Array.from(part.children);
  const hadFocus = standIn.contains(document.activeElement);
  standIn.replaceWith(part);
  for (const element of added) enliven(element);
  if (hadFocus && added[0] instanceof HTMLElement) {
    added[0].tabIndex = -1;
    added[0].focus({ preventScroll: true });
  }
}

/** @param {HTMLElement} button */
async function loadRows(button) {
  moreInView.unobserve(button);
  await load(button.closest("tr") ?? button, button.dataset.rows ?? "");
}

/** @param {Element} context */
function loadBody(context) {
  for (const standIn of all("[data-body]", context)) void load(standIn, standIn.dataset.body ?? "");
}

/**
 * @param {HTMLElement} panel
 * @param {Ended[]} contexts
 */
function extend(panel, contexts) {
  const before = Number(panel.dataset.count ?? 0);
  panel.dataset.count = String(before + contexts.length);
  const shown = contexts.slice(0, Math.max(SHOWN_LIVE - before, 0));
  const part = fragment(shown.map(({ html }) => html).join(""));
  const added = Array.from(part.children);
  panel.append(part);
  for (const element of added) enliven(element);
  if (shown.length === contexts.length) return;
  const tally = panel.querySelector(".more-tests") ?? panel.appendChild(make("p", { class: "more-tests" }));
  tally.textContent = `${text("tests-so-far")} ${panel.dataset.count}`;
}

onClick("[data-rows]", loadRows);
document.addEventListener(
  "toggle",
  ({ target }) => target instanceof HTMLDetailsElement && target.open && loadBody(target),
  true,
);

export class FeedbackPanel {
  #root;
  #announcer = one("#announcer", HTMLElement);
  #stop = () => {};
  /** What the reader has opened, closed or chosen by hand outlasts the arrival of the verdict. */
  #touched = new Set();
  /** The contexts that have come, since a stream that reconnects sends them again. */
  #seen = new Set();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      if (target instanceof Element) this.#touched.add(target.closest("details.context, [role=tab]")?.id);
    });
    enliven(root);
    this.#revealFirstFailure();
  }

  /**
   * The last feedback stays, dimmed, until there is news: a quick verdict then causes no flicker.
   */
  expect() {
    this.#stop();
    this.#touched.clear();
    this.#root.dataset.stale = "";
    this.#announcer.textContent = "";
  }

  /** Takes back `expect`, after a refusal. */
  keep() {
    delete this.#root.dataset.stale;
  }

  /**
   * @param {number} id
   * @param {{notes: (notes: Note[]) => void, verdict?: (status: string) => void}} listener
   */
  follow(id, listener) {
    this.#stop = follow(id, (event, data) => {
      if (event === "queued" || event === "running") this.#wait(id, event, data.text);
      if (event === "contexts") this.#addAll(data);
      if (event === "verdict") {
        this.#finish(data.html, data.text);
        listener.notes(data.annotations);
        listener.verdict?.(data.status);
      }
      if (event === "annotations") {
        one(".notes", HTMLElement, this.#root).replaceWith(fragment(data.html));
        listener.notes(data.annotations);
      }
      if (event === "end" && data.signedOut) this.#wait(id, "unknown", text("signed-out"));
    });
  }

  /**
   * @param {number} id
   * @param {string} status
   * @param {string} words
   */
  #wait(id, status, words) {
    const cancel = make("button", { type: "button", class: "small" }, text("cancel"));
    cancel.addEventListener("click", () => void fetch(`/submissions/${id}/cancel.json`, { method: "POST" }));
    const line = make("div", { class: "verdict", "data-status": status }, make("strong", {}, words));
    if (status === "queued") line.append(cancel);
    const current = this.#root.querySelector(`[data-live="${id}"] .verdict`);
    if (current) current.replaceWith(line);
    else {
      this.#seen.clear();
      this.#root.replaceChildren(make("div", { "data-live": String(id) }, line));
    }
    this.keep();
  }

  /** @param {Ended[]} contexts */
  #addAll(contexts) {
    const live = this.#root.querySelector("[data-live]");
    if (!live) return;
    const fresh = contexts.filter(({ id }) => !this.#seen.has(id));
    for (const { id } of fresh) this.#seen.add(id);
    for (const tab of new Set(fresh.map((context) => context.tab))) {
      const own = fresh.filter((context) => context.tab === tab);
      const button = document.getElementById(`tab-${tab}`) ?? this.#addTab(live, tab, own[0].title);
      extend(one(`#panel-${tab}`, HTMLElement), own);
      const failures = own.filter(({ accepted }) => !accepted).length;
      if (failures === 0) continue;
      const badge = button.querySelector(".badge") ?? button.appendChild(make("span", { class: "badge" }));
      badge.textContent = String(Number(badge.textContent) + failures);
    }
  }

  /**
   * @param {Element} live
   * @param {number} tab
   * @param {string} title
   */
  #addTab(live, tab, title) {
    const list =
      live.querySelector("[role=tablist]") ??
      live.appendChild(make("div", { role: "tablist", class: "pills" }));
    const [id, panel] = [`tab-${tab}`, `panel-${tab}`];
    const own = { type: "button", role: "tab", id, "aria-controls": panel, tabindex: "-1" };
    const button = list.appendChild(make("button", own, title));
    live.append(make("div", { role: "tabpanel", id: panel, "aria-labelledby": id, hidden: "" }));
    if (!list.querySelector(".badge") && this.#touched.size === 0) select(button);
    return button;
  }

  /**
   * @param {string} html
   * @param {string} words
   */
  #finish(html, words) {
    const before = all("[id]", this.#root).filter(({ id }) => this.#touched.has(id));
    forgetUnseen();
    this.#root.replaceChildren(fragment(html));
    for (const old of before) {
      const now = document.getElementById(old.id);
      if (now && old.ariaSelected === "true") select(now);
      now?.toggleAttribute("open", old.hasAttribute("open"));
    }
    enliven(this.#root);
    this.keep();
    if (before.length === 0) this.#revealFirstFailure();
    this.#announcer.textContent = words;
  }

  /** Scrolls the panel alone: on a phone the page must stay at the editor. */
  #revealFirstFailure() {
    const root = this.#root;
    root.scrollTop = 0;
    const failure = root.querySelector("[role=tabpanel]:not([hidden]) > .context[open]");
    const heading = root.querySelector(".verdict");
    if (!failure || !heading || !failure.previousElementSibling) return;
    const [box, frame] = [failure.getBoundingClientRect(), root.getBoundingClientRect()];
    if (box.bottom > frame.bottom)
      root.scrollTop = Math.min(
        box.top - frame.top - heading.clientHeight - 8,
        box.bottom - frame.bottom + 8,
      );
  }
}
