import { html } from "../core/html.js";
import { Button } from "../parts/icon.js";
import { Dialog } from "../parts/page.js";

/** Lays JSON out on lines without reading it, since reading would round its numbers. */
function indented(json) {
  let depth = 0;
  const line = () => `\n${"  ".repeat(depth)}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|[[{]\s*[\]}]|[[\]{},:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return (depth++, token + line());
    if (token === "}" || token === "]") return (depth--, line() + token);
    return token === "," ? token + line() : token === ":" ? ": " : token.trim();
  });
}

/** The whole of one value. */
export const CellDialog = ({ result, column, value, onClose }) => html`
  <${Dialog} label="Value" kind="value" onClose=${onClose}>
    <header>
      <h2>
        ${result.columns[column]}
        <span class="faint">${result.types[column]}</span>
      </h2>
      <${Button} icon="copy" onClick=${() => navigator.clipboard.writeText(value ?? "")}>Copy<//>
      <${Button} icon="close" title="Close" onClick=${(event) => event.target.closest("dialog").close()} />
    </header>
    <pre tabindex="0">${value === null ? "NULL" : result.kinds[column] === "json" ? indented(value) : value}</pre>
  <//>
`;
