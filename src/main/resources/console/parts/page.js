import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { Icon } from "./icon.js";

export function useTitle(title) {
  useEffect(() => void (document.title = `${title} · Tarn`), [title]);
}

/** A page's heading, with the facts under it and the actions beside it. */
export function Heading({ icon, above, title, facts = [], children }) {
  useTitle(title);
  return html`
    <header class="heading">
      <span class="heading-icon"><${Icon} name=${icon} /></span>
      <div class="heading-text">
        <h1>
          ${
            above &&
            html`
              <span class="faint">${above}</span>
            `
          }${title}
        </h1>
        <p class="facts">
          ${facts.filter(Boolean).map(
            (fact) => html`
              <span>${fact}</span>
            `,
          )}
        </p>
      </div>
      <div class="actions">${children}</div>
    </header>
  `;
}

/** Each column has a title and a function of the row, and may be numeric or wide. A row may lead somewhere. */
export function Listing({ columns, rows, hrefOf }) {
  const kindOf = ({ numeric, wide }) => classes({ numeric, wide });
  const follow = (row) => (event) => event.target.closest("a, button, details") || (location.hash = hrefOf(row));
  return html`
    <div class="scroller">
      <table class="listing ${classes({ leading: hrefOf })}">
        <thead>
          <tr>
            ${columns.map(
              (column) => html`
                <th class=${kindOf(column)}>${column.title}</th>
              `,
            )}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr onClick=${hrefOf && follow(row)}>
                ${columns.map(
                  (column) => html`
                    <td class=${kindOf(column)}>${column.of(row)}</td>
                  `,
                )}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}

/** A modal dialog, which Escape or a click beside it closes. */
export function Dialog({ label, kind = "", onClose, children }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  const closeIfBeside = (event) => event.target === dialog.current && dialog.current.close();
  return html`
    <dialog ref=${dialog} class=${kind} aria-label=${label} onClose=${onClose} onClick=${closeIfBeside}>
      ${children}
    </dialog>
  `;
}

/** Each option is a pair of its value and its text. */
export const Choice = ({ label, value, options, onChoose, ...rest }) => html`
  <select
    aria-label=${label}
    title=${label}
    value=${value}
    onChange=${(event) => onChoose(event.target.value)}
    ...${rest}
  >
    ${options.map(
      ([option, text]) => html`
        <option value=${option}>${text}</option>
      `,
    )}
  </select>
`;
