import { all, fragment, make, onClick, one } from "./dom.js";
import { Editor } from "./editor.js";
import { FeedbackPanel } from "./feedback.js";
import { recall, remember } from "./memory.js";
import { localiseTimes } from "./page.js";
import "./panes.js";
import { select } from "./tabs.js";
import { text } from "./text.js";

const page = one(".workspace", HTMLElement).dataset;
/** @type {{boilerplate: string, code: string, latest: number | null, waiting: number | null, chosen: boolean, annotations: import("./notes.js").Note[]}} */
const start = JSON.parse(page.start ?? "");
const language = one("#language", HTMLSelectElement);
const notice = one("#notice", HTMLElement);
const draftKey = `draft:${page.user}:${page.course ?? 0}:${page.exercise}`;

/** The last hand-in that this browser knows of. A draft older than one made elsewhere gives way to it. */
let latest = start.latest;
/** @type {{code: string, language: string, latest: number | null} | null} */
const draft = JSON.parse(recall(draftKey) ?? "null");

const editor = new Editor(one("#editor", HTMLElement), draft?.code ?? start.code, saveDraft);
const feedback = new FeedbackPanel(one("#feedback", HTMLElement));
if (draft && (start.chosen || (draft.latest ?? 0) < (latest ?? 0))) editor.code = start.code;
else if (draft && Array.from(language.options).some(({ value }) => value === draft.language))
  language.value = draft.language;
if (start.chosen) history.replaceState(null, "", location.pathname);
if (editor.code === start.code) editor.annotate(start.annotations);
void editor.speak(language.value);
if (start.waiting) watch(start.waiting, start.code);

function saveDraft() {
  if (!remember(draftKey, JSON.stringify({ code: editor.code, language: language.value, latest }))) {
    notice.textContent = text("no-drafts");
  }
}

/**
 * Sends the code. A refusal is shown, and the code stays in the editor.
 * @param {string} url
 * @param {object} more
 */
async function send(url, more = {}) {
  notice.textContent = "";
  const ids = { exercise_id: page.exercise, course_id: page.course, series_id: page.series };
  const submission = { code: editor.code, language: language.value, ...ids };
  const body = JSON.stringify({ submission, ...more });
  const reply = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  }).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (reply?.ok && answer) return answer;
  notice.textContent = answer?.error ?? text(reply?.status === 401 ? "signed-out" : "unreachable");
  return null;
}

/**
 * @param {number} id
 * @param {string} code as it was handed in
 * @param {number} [pressed] when the key went down
 */
function watch(id, code, pressed) {
  feedback.follow(id, {
    notes: (notes) => editor.annotate(editor.code === code ? notes : []),
    verdict(status) {
      const step = document.querySelector(".steps [aria-current]");
      if (step instanceof HTMLElement && step.dataset.progress !== "correct") {
        step.dataset.progress = status === "correct" ? "correct" : "wrong";
      }
      for (const next of all("#next")) next.hidden = status !== "correct";
      // A task that is queued from an animation frame runs once that frame is painted.
      if (pressed && !document.hidden) requestAnimationFrame(() => setTimeout(() => reportWait(id, pressed)));
    },
  });
}

/**
 * Shows the student, and tells the operator's charts, how long the verdict took to appear.
 * @param {number} id
 * @param {number} pressed
 */
function reportWait(id, pressed) {
  const milliseconds = String(Math.round(performance.now() - pressed));
  document.querySelector("#feedback .verdict")?.append(make("small", {}, `${milliseconds} ms`));
  navigator.sendBeacon(`/submissions/${id}/shown`, new URLSearchParams({ milliseconds }));
}

let sending = false;

/** @param {Event} event */
async function handIn(event) {
  if (sending) return;
  sending = true;
  const code = editor.code;
  select(one("#show-feedback", HTMLElement));
  feedback.expect();
  const answer = await send("/submissions.json");
  sending = false;
  if (!answer) return feedback.keep();
  latest = answer.id;
  watch(answer.id, code, event.timeStamp);
  saveDraft();
}

async function tryOut() {
  const output = one("#try-output", HTMLElement);
  select(one("#show-try", HTMLElement));
  if (output.ariaBusy) return;
  output.ariaBusy = "true";
  const answer = await send("/try-outs.json", { input: one("#try-input", HTMLTextAreaElement).value });
  output.ariaBusy = null;
  if (answer) output.replaceChildren(fragment(answer.html));
}

onClick("#hand-in", (_button, event) => handIn(event));
onClick("#try", tryOut);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
  event.preventDefault();
  void (event.shiftKey ? tryOut() : handIn(event));
});

onClick("#reset", () => {
  editor.code = start.boilerplate;
  notice.textContent = text("replaced");
});
onClick("[data-line]", (link, event) => {
  event.preventDefault();
  editor.goToLine(Number(link.dataset.line));
});
language.addEventListener("change", () => {
  void editor.speak(language.value);
  saveDraft();
});

one("#show-history", HTMLElement).addEventListener("selected", async () => {
  const panel = one("#history", HTMLElement);
  const reply = await fetch(panel.dataset.source ?? "").catch(() => null);
  panel.replaceChildren(reply?.ok ? fragment(await reply.text()) : text("unreachable"));
  localiseTimes(panel);
});
onClick("[data-restore]", async (link, event) => {
  event.preventDefault();
  const id = Number(link.dataset.restore);
  const reply = await fetch(`/submissions/${id}.json`).catch(() => null);
  if (!reply?.ok) return void (notice.textContent = text("unreachable"));
  const attempt = await reply.json();
  if (Array.from(language.options).some(({ value }) => value === attempt.language))
    language.value = attempt.language;
  void editor.speak(language.value);
  editor.code = attempt.code;
  notice.textContent = text("replaced");
  select(one("#show-feedback", HTMLElement));
  feedback.expect();
  watch(id, editor.code);
});
