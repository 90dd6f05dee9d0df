import { autocompletion } from "@codemirror/autocomplete";
import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { completion } from "./completion/index.js";

const markLineAt = StateEffect.define<number | null>();

/** The line that threw, until the text changes. */
const faultyLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects }) {
    const start = effects.find((effect) => effect.is(markLineAt))?.value;
    if (docChanged || start === null) return Decoration.none;
    return start === undefined ? marks : Decoration.set(Decoration.line({ class: "faulty" }).range(start));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export interface EditorOptions {
  onRun(): void;
  onEdit(text: string): void;
}

/** The code editor. Tab is left to the browser, so that the keyboard is never trapped in it. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** The pages that were open before, with their histories. */
  readonly #states = new Map<string, EditorState>();
  #page = "";

  constructor(parent: HTMLElement, { onRun, onEdit }: EditorOptions) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.#extensions = [
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      basicSetup,
      autocompletion({ icons: false }),
      javascript(),
      completion,
      syntaxHighlighting(classHighlighter),
      faultyLine,
      EditorView.contentAttributes.of({ "aria-label": "Code" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit(this.text)),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Turns to another page, which has its own history. */
  open(page: string, doc: string): void {
    this.#states.set(this.#page, this.#view.state);
    this.#page = page;
    const kept = this.#states.get(page);
    this.#view.setState(
      kept?.doc.toString() === doc ? kept : EditorState.create({ doc, extensions: this.#extensions }),
    );
  }

  /** Replaces the text in a way that can be undone. */
  replace(insert: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** Marks a line as the one that threw and scrolls to it, or marks none. */
  markLine(line?: number): void {
    const start = line === undefined ? null : this.#startOf(line);
    const scroll = start === null ? [] : [EditorView.scrollIntoView(start, { yMargin: 40 })];
    this.#view.dispatch({ effects: [markLineAt.of(start), ...scroll] });
  }

  goToLine(line: number): void {
    this.#view.dispatch({ selection: { anchor: this.#startOf(line) }, scrollIntoView: true });
    this.#view.focus();
  }

  #startOf(line: number): number {
    const { doc } = this.#view.state;
    return doc.line(Math.min(line, doc.lines)).from;
  }
}
