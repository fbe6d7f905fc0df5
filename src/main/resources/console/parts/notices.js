import { html } from "../core/html.js";
import { capitalised, moment, relative } from "../core/words.js";
import { Button, Icon } from "./icon.js";

/** Stands where there is nothing to show, and says what to do about that. */
export const Empty = ({ icon, title, children }) => html`
  <div class="empty">
    <span class="empty-icon"><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    ${children}
  </div>
`;

const placeOf = ({ source, line, column }) => `${source === "query" ? "" : `${source}, `}line ${line}:${column}`;

/** An error with its stack. Where there is onPlace, the places in the user's own text lead there. */
export function Failure({ error, onPlace, onRetry }) {
  const places = error.position ? [error.position, ...error.stack] : [];
  return html`
    <div class="failure" role="alert">
      <${Icon} name="alert" />
      <div>
        <p class="failure-text">
          ${error.message}${
            error.sqlState &&
            html`
              <span class="failure-code">${error.code}</span>
            `
          }
        </p>
        ${
          error.detail &&
          html`
            <p>${error.detail}</p>
          `
        }
        ${
          error.hint &&
          html`
            <p>${error.hint}</p>
          `
        }
        ${
          places.length > 0 &&
          html`
            <ol class="stack" aria-label="Call stack">
              ${places.map(
                (place, depth) => html`
                  <li>
                    ${depth === 0 ? "at " : "called from "}
                    ${
                      onPlace && place.source === "query"
                        ? html`
                            <button class="link" onClick=${() => onPlace(place)}>${placeOf(place)}</button>
                          `
                        : placeOf(place)
                    }
                  </li>
                `,
              )}
            </ol>
          `
        }
        ${
          onRetry &&
          html`
            <${Button} icon="refresh" onClick=${onRetry}>Try again<//>
          `
        }
      </div>
    </div>
  `;
}

/** Shows what useLoaded gives, by the function that is its child. */
export function Loaded({ from, children }) {
  if (from.error)
    return html`
      <div class="padded"><${Failure} error=${from.error} onRetry=${from.reload} /></div>
    `;
  return from.value === undefined
    ? html`
        <${Waiting} />
      `
    : children(from.value);
}

export const Waiting = ({ children = "Loading…" }) => html`
  <div class="waiting" role="status">
    <span class="spinner" />
    ${children}
  </div>
`;

export const State = ({ state }) => html`
  <span class="state state-${state}">${capitalised(state)}</span>
`;

export const When = ({ millis }) => html`
  <time title=${moment(millis)}>${relative(millis)}</time>
`;

const IS_APPLE = /Mac|iP/.test(navigator.platform);

export const keysText = (keys) => keys.replace("Mod", IS_APPLE ? "⌘" : "Ctrl");

export const Keys = ({ keys }) => html`
  <kbd>${keysText(keys)}</kbd>
`;
