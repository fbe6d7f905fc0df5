import { highlightCode } from "@lezer/highlight";
import { useMemo } from "preact/hooks";
import { html } from "../core/html.js";
import { gist } from "../core/words.js";
import { highlighter, languageOf } from "./language.js";

/** The coloured pieces of each line of some SQL. */
export function colouredLines(text, dialect) {
  const lines = [[]];
  const add = (piece, kind) =>
    lines.at(-1).push(
      kind
        ? html`
            <span class=${kind}>${piece}</span>
          `
        : piece,
    );
  highlightCode(text, languageOf(dialect).parser.parse(text), highlighter, add, () => lines.push([]));
  return lines;
}

/** SQL to read, with the numbers of its lines. */
export function Code({ text, dialect }) {
  const lines = useMemo(() => colouredLines(text, dialect), [text, dialect]);
  return html`
    <ol class="code" tabindex="0">
      ${lines.map(
        (line) => html`
          <li>${line}</li>
        `,
      )}
    </ol>
  `;
}

/** The start of some SQL on one line. */
export function Snippet({ text, dialect = "tsql" }) {
  const line = useMemo(() => colouredLines(gist(text).slice(0, 240), dialect)[0], [text, dialect]);
  return html`
    <code class="snippet" title=${text.slice(0, 2000)}>${line}</code>
  `;
}
