// Lint notes in the editor: an underline, and the note's text below its line.
import { Decoration, EditorView, StateEffect, StateField, WidgetType } from "../vendor/codemirror.js";
import { make } from "./dom.js";

/** @typedef {{row: number, rows?: number, column?: number, columns?: number, text: string, type?: string}} Note */
/** @typedef {import("@codemirror/state").Text} Text */

const MOST_SHOWN = 200;

class NoteWidget extends WidgetType {
  /** @param {Note} note */
  constructor(note) {
    super();
    this.note = note;
  }

  toDOM() {
    return make("div", { class: "line-note", "data-type": this.note.type ?? "info" }, this.note.text);
  }
}

/**
 * @param {Text} code
 * @param {Note} note
 */
function decorations(code, note) {
  const line = (/** @type {number} */ row) => code.line(Math.min(row + 1, code.lines));
  const first = line(note.row);
  const last = line(note.row + Math.max(note.rows ?? 1, 1) - 1);
  const from = Math.min(first.from + (note.column ?? first.text.search(/\S|$/)), first.to);
  const to = note.columns
    ? Math.min((first.number === last.number ? from : last.from) + note.columns, last.to)
    : last.to;
  const below = Decoration.widget({ widget: new NoteWidget(note), block: true, side: 1, note }).range(
    first.to,
  );
  const underline = Decoration.mark({
    class: "noted",
    attributes: { "data-type": note.type ?? "info" },
    note,
  });
  return from < to ? [underline.range(from, to), below] : [below];
}

/** @type {import("@codemirror/state").StateEffectType<Note[]>} */
export const showNotes = StateEffect.define();

export const notes = StateField.define({
  create: () => Decoration.none,
  update(shown, change) {
    for (const effect of change.effects) {
      if (!effect.is(showNotes)) continue;
      return Decoration.set(
        effect.value.slice(0, MOST_SHOWN).flatMap((note) => decorations(change.newDoc, note)),
        true,
      );
    }
    // A note is about a line as it was handed in: it goes when that line is edited.
    const stale = new Set();
    const before = change.startState.doc;
    change.changes.iterChangedRanges((from, to) => {
      shown.between(
        before.lineAt(from).from,
        before.lineAt(to).to,
        (_from, _to, { spec }) => void stale.add(spec.note),
      );
    });
    return shown.update({ filter: (_from, _to, { spec }) => !stale.has(spec.note) }).map(change.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
