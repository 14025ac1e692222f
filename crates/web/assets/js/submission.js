import { onClick, one } from "./dom.js";
import { Editor } from "./editor.js";
import { FeedbackPanel } from "./feedback.js";
import "./panes.js";

/** @type {{id: number, code: string, language: string, waiting: boolean, annotations: import("./notes.js").Note[]}} */
const start = JSON.parse(one(".workspace", HTMLElement).dataset.start ?? "");
const editor = new Editor(one("#editor", HTMLElement), start.code);
const feedback = new FeedbackPanel(one("#feedback", HTMLElement));

editor.annotate(start.annotations);
void editor.speak(start.language);
if (start.waiting) feedback.follow(start.id, { notes: (notes) => editor.annotate(notes) });

onClick("[data-line]", (link, event) => {
  event.preventDefault();
  editor.goToLine(Number(link.dataset.line));
});
