import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { catalogVersion } from "../core/catalog.js";
import { html } from "../core/html.js";
import { useCell } from "../core/state.js";
import { assistance, offsetOf } from "./assistance.js";
import { highlighter, languageOf } from "./language.js";

const language = new Compartment();

/** The page's own keys run SQL and open the palette, so the editor must leave them alone. */
const KEYS = [
  { key: "Tab", run: acceptCompletion },
  ...closeBracketsKeymap,
  ...defaultKeymap,
  ...historyKeymap,
  ...searchKeymap,
  ...lintKeymap,
].filter(({ key }) => key !== "Mod-Enter");

const stateOf = (sheet) =>
  EditorState.create({
    doc: sheet.sql,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
      EditorView.contentAttributes.of({ "aria-label": "SQL" }),
      EditorState.allowMultipleSelections.of(true),
      language.of(languageOf(sheet.dialect)),
      syntaxHighlighting(highlighter),
      placeholder("Write SQL here"),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      drawSelection(),
      bracketMatching(),
      closeBrackets(),
      history(),
      search({ top: true }),
      assistance(sheet),
      keymap.of(KEYS),
      EditorView.updateListener.of((update) => {
        sheet.editing = update.state;
        if (update.docChanged) sheet.change({ sql: update.state.doc.toString() });
      }),
    ],
  });

/** The selection, or else everything. A selection keeps its place, so that errors name the right lines. */
export function textToRun({ state }) {
  const { from, to, empty } = state.selection.main;
  const line = state.doc.lineAt(from);
  return empty
    ? state.doc.toString()
    : "\n".repeat(line.number - 1) + " ".repeat(from - line.from) + state.sliceDoc(from, to);
}

export function goTo(view, place) {
  view.dispatch({ selection: { anchor: offsetOf(view.state.doc, place) }, scrollIntoView: true });
  view.focus();
}

export function insert(view, text) {
  view.dispatch(view.state.replaceSelection(text));
  view.focus();
}

/** Edits a sheet's text. The reference gets CodeMirror's view. */
export function Editor({ sheet, view }) {
  const holder = useRef();
  useLayoutEffect(() => {
    const made = new EditorView({ state: sheet.editing ?? stateOf(sheet), parent: holder.current });
    view.current = made;
    if (!document.activeElement?.closest("[role=tablist] :focus-visible")) made.focus();
    return () => made.destroy();
  }, [sheet]);
  useEffect(
    () => view.current.dispatch({ effects: language.reconfigure(languageOf(sheet.dialect)) }),
    [sheet, sheet.dialect, sheet.database, useCell(catalogVersion)],
  );
  return html`
    <div class="editor" ref=${holder} />
  `;
}
