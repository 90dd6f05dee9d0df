import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";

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
  complete: CompletionSource;
  onRun(): void;
  onEdit(text: string): void;
}

/** The code editor. Tab is left to the browser, so that the keyboard is never trapped in it. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, { complete, onRun, onEdit }: EditorOptions) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.#extensions = [
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      basicSetup,
      autocompletion({ icons: false }),
      javascript(),
      javascriptLanguage.data.of({ autocomplete: complete }),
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

  /** Starts on another text, with its own history. */
  open(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** Replaces the text in a way that can be undone. */
  replace(insert: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** Marks a line as the one that threw, or none. */
  markLine(line?: number): void {
    this.#view.dispatch({ effects: markLineAt.of(line === undefined ? null : this.#startOf(line)) });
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
