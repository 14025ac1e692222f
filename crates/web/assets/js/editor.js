import * as cm from "../vendor/codemirror.js";
import { classHighlighter } from "../vendor/highlighter.js";
import { one } from "./dom.js";
import { support } from "./languages.js";
import { notes, showNotes } from "./notes.js";
import { text } from "./text.js";

export class Editor {
  #language = new cm.Compartment();
  #wanted = "";
  #view;

  /**
   * @param {HTMLElement} parent
   * @param {string} code
   * @param {(code: string) => void} [changed] without it the code cannot be edited
   */
  constructor(parent, code, changed) {
    const editing = [
      cm.history(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.closeBrackets(),
      // Only on request: a list that pops up takes a beginner's Enter key.
      cm.autocompletion({ activateOnTyping: false }),
      cm.highlightActiveLine(),
      cm.highlightActiveLineGutter(),
      cm.keymap.of([...cm.closeBracketsKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      cm.EditorView.updateListener.of((update) => update.docChanged && changed?.(this.code)),
    ];
    parent.replaceChildren();
    this.#view = new cm.EditorView({
      parent,
      doc: code,
      extensions: [
        cm.EditorView.cspNonce.of(one("script[nonce]", HTMLScriptElement).nonce ?? ""),
        cm.EditorView.contentAttributes.of({
          "aria-label": text(changed ? "editor" : "code"),
          tabindex: "0",
        }),
        changed ? editing : cm.EditorState.readOnly.of(true),
        cm.lineNumbers(),
        cm.drawSelection(),
        cm.highlightSpecialChars(),
        cm.highlightSelectionMatches({ minSelectionLength: 2 }),
        cm.bracketMatching(),
        cm.syntaxHighlighting(classHighlighter),
        // The page hands in on Ctrl+Enter.
        cm.keymap.of([...cm.defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...cm.searchKeymap]),
        this.#language.of([]),
        notes,
      ],
    });
  }

  get code() {
    return this.#view.state.doc.toString();
  }

  /** One step of the undo history, so that what was there is not lost. */
  set code(insert) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
  }

  /** @param {string} name */
  async speak(name) {
    this.#wanted = name;
    const loaded = await support(name);
    // Another language may have been chosen while this one was loading.
    if (this.#wanted !== name) return;
    const named = cm.Prec.highest(cm.EditorView.contentAttributes.of({ "data-language": name }));
    this.#view.dispatch({ effects: this.#language.reconfigure([loaded ?? [], named]) });
  }

  /** @param {import("./notes.js").Note[]} list */
  annotate(list) {
    this.#view.dispatch({ effects: showNotes.of(list) });
  }

  /** @param {number} number counted from 1 */
  goToLine(number) {
    const code = this.#view.state.doc;
    const line = code.line(Math.min(Math.max(number, 1), code.lines));
    const effects = cm.EditorView.scrollIntoView(line.from, { y: "center" });
    this.#view.dispatch({ selection: { anchor: line.from + line.text.search(/\S|$/) }, effects });
    this.#view.focus();
  }
}
