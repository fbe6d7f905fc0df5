import { html } from "../core/html.js";
import { Icon } from "./icon.js";

/** Lets the arrows choose among the tabs of a list. */
export function moveAmongTabs(event) {
  const tabs = [...event.currentTarget.querySelectorAll("[role=tab]")];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && tabs.includes(event.target)) {
    const next = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
    next.focus();
    next.click();
  }
}

/** Each tab has an id and a title, and may have an icon and a count. */
export const Tabs = ({ tabs, current, onChoose, label }) => html`
  <div class="tabs" role="tablist" aria-label=${label} onKeyDown=${moveAmongTabs}>
    ${tabs.map(
      ({ id, title, icon, count }) => html`
        <button
          key=${id}
          role="tab"
          aria-selected=${id === current}
          tabindex=${id === current ? 0 : -1}
          onClick=${() => onChoose(id)}
        >
          ${
            icon &&
            html`
              <${Icon} name=${icon} />
            `
          }${title}${
            count &&
            html`
              <span class="count">${count}</span>
            `
          }
        </button>
      `,
    )}
  </div>
`;
