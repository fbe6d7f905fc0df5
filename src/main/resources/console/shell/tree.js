import { useState } from "preact/hooks";
import { catalogVersion } from "../core/catalog.js";
import { classes, html } from "../core/html.js";
import { go, route } from "../core/route.js";
import { useCell, useLoaded } from "../core/state.js";
import { Icon } from "../parts/icon.js";

const itemsAround = (item) => [...item.closest("[role=tree]").querySelectorAll("[role=treeitem]")];
const levelOf = (item) => Number(item.ariaLevel);

/** The item that a key leads to. A letter leads to the next name that starts with it. */
function neighbour(item, key) {
  const items = itemsAround(item);
  const place = items.indexOf(item);
  if (key.length === 1) {
    return [...items.slice(place + 1), ...items].find((other) => other.textContent.toLowerCase().startsWith(key));
  }
  return {
    ArrowDown: items[place + 1],
    ArrowRight: item.ariaExpanded && items[place + 1],
    ArrowUp: items[place - 1],
    ArrowLeft: items.slice(0, place).findLast((other) => levelOf(other) < levelOf(item)),
    Home: items[0],
    End: items.at(-1),
  }[key];
}

/** One item at a time is reached by Tab: the one that last had the focus. */
function keepInTabOrder({ target }) {
  itemsAround(target).forEach((item) => (item.tabIndex = item === target ? 0 : -1));
}

function Children({ node, level }) {
  const { value, error } = useLoaded(node.load, [node, useCell(catalogVersion)]);
  const nodes = error ? [{ name: error.message, isNote: true }] : (value ?? []);
  return nodes.map(
    (child) => html`
      <${Branch} key=${child.icon + child.name} node=${child} level=${level} />
    `,
  );
}

function Branch({ node, level, isFirst }) {
  const [isOpen, setOpen] = useState(Boolean(node.startsOpen));
  const activate = () => (node.href ? go(node.href) : setOpen(!isOpen));
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = neighbour(event.currentTarget, event.key);
    if (event.key === "Enter" || event.key === " ") activate();
    else if (node.load && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) setOpen(!isOpen);
    else if (next) next.focus();
    else return;
    event.preventDefault();
  }
  function toggle(event) {
    event.stopPropagation();
    setOpen(!isOpen);
  }
  useCell(route);
  return html`
    <div
      role="treeitem"
      class=${classes({ note: node.isNote })}
      title=${node.title ?? node.name}
      tabindex=${isFirst ? 0 : -1}
      aria-level=${level}
      aria-expanded=${node.load ? isOpen : null}
      aria-selected=${node.href === location.hash}
      style=${{ paddingLeft: level * 12 - 8 }}
      onClick=${activate}
      onKeyDown=${press}
      onFocus=${keepInTabOrder}
    >
      <span class="twisty" onClick=${node.load && toggle}>
        ${
          node.load &&
          html`
            <${Icon} name="chevron" />
          `
        }
      </span>
      ${
        node.icon &&
        html`
          <${Icon} name=${node.icon} />
        `
      }
      <span class="name">${node.name}</span>
      ${
        node.remark &&
        html`
          <small>${node.remark}</small>
        `
      }
    </div>
    ${
      isOpen &&
      node.load &&
      html`
        <${Children} node=${node} level=${level + 1} />
      `
    }
  `;
}

export const Tree = ({ roots }) => html`
  <div class="tree" role="tree" aria-label="Catalog">
    ${roots.map(
      (node, place) => html`
        <${Branch} key=${node.name} node=${node} level=${1} isFirst=${place === 0} />
      `,
    )}
  </div>
`;
