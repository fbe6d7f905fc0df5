import { useMemo, useRef, useState } from "preact/hooks";
import { user } from "../core/api.js";
import { classes, html } from "../core/html.js";
import { go, link } from "../core/route.js";
import { useLoaded, useSize } from "../core/state.js";
import { capitalised, counted } from "../core/words.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded } from "../parts/notices.js";
import { Choice, Heading } from "../parts/page.js";
import { among, around, flowsIn, idOf } from "./flows.js";
import { layOut, NODE } from "./layers.js";

const MOST_NODES = 160;
const LONGEST_NAME = 20;
const LONGEST_KIND = 26;
const SMALLEST_SCALE = 0.68;
const KINDS = { read: "reads", write: "writes", call: "calls" };

const shortened = (name, longest) => (name.length > longest ? `${name.slice(0, longest - 1)}…` : name);

function Node({ node, x, y, isFocus, isDim, onPoint }) {
  const [point, leave] = [() => onPoint(node), () => onPoint(null)];
  return html`
    <a
      href=${node.href}
      class="node ${classes({ routine: node.isCode, focus: isFocus, dim: isDim })}"
      onMouseEnter=${point}
      onFocus=${point}
      onMouseLeave=${leave}
      onBlur=${leave}
    >
      <title>${node.id}</title>
      <rect x=${x} y=${y} ...${NODE} rx=${node.isCode ? NODE.height / 2 : 8} />
      <${Icon} name=${node.icon} x=${x + 13} y=${y + 14} />
      <text x=${x + 38} y=${y + 19}>${shortened(node.name, LONGEST_NAME)}</text>
      <text x=${x + 38} y=${y + 34} class="kind">
        ${shortened([node.schema, capitalised(node.type)].filter(Boolean).join(" · "), LONGEST_KIND)}
      </text>
    </a>
  `;
}

function Edge({ edge, path, isBackwards, isDim }) {
  // A callee stands before its caller, as its data does, but the arrow points at it.
  const pointsLeft = isBackwards !== (edge.kind === "call");
  const arrow = (isWanted) => (isWanted || edge.isBothWays ? `url(#arrow-${edge.kind})` : null);
  return html`
    <path
      class="edge edge-${edge.kind} ${classes({ dim: isDim })}"
      d=${path}
      marker-end=${arrow(!pointsLeft)}
      marker-start=${arrow(pointsLeft)}
    />
  `;
}

function Graph({ flows, focus }) {
  const holder = useRef();
  const room = useSize(holder);
  const [pointed, setPointed] = useState(null);
  const { width, height, nodes, edges } = useMemo(() => layOut(flows.nodes, flows.edges), [flows]);
  const lit = pointed && around(flows, pointed);
  const isDim = (...some) => lit && !some.every((node) => lit.has(node));
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, room.width / width));
  return html`
    <div class="graph" ref=${holder}>
      <svg width=${width * scale} height=${height * scale} viewBox="0 0 ${width} ${height}" aria-label="Lineage">
        ${Object.keys(KINDS).map(
          (kind) => html`
            <marker
              id="arrow-${kind}"
              class="edge-${kind}"
              markerUnits="userSpaceOnUse"
              markerWidth="8"
              markerHeight="8"
              refX="8"
              refY="4"
              orient="auto-start-reverse"
            >
              <path d="M0 0 8 4 0 8z" />
            </marker>
          `,
        )}
        ${edges.map(
          (each) => html`
            <${Edge} ...${each} isDim=${isDim(each.edge.from, each.edge.to)} />
          `,
        )}
        ${nodes.map(
          (each) => html`
            <${Node} ...${each} isFocus=${each.node === focus} isDim=${isDim(each.node)} onPoint=${setPointed} />
          `,
        )}
      </svg>
    </div>
    <p class="footnote legend">
      ${Object.entries(KINDS).map(
        ([kind, word]) => html`
          <span>
            <svg width="24" height="4"><path class="edge edge-${kind}" d="M0 2h24" /></svg>
            ${word}
          </span>
        `,
      )}
      <span>What dynamic SQL uses is not shown here, but in a call's profile.</span>
    </p>
  `;
}

function Part({ flows, focus }) {
  const start = focus && flows.nodes.find((node) => node.id === idOf(focus));
  const shown = useMemo(() => (start ? among(flows, around(flows, start, MOST_NODES)) : flows), [flows, start]);
  if (focus ? !start : !flows.nodes.length) {
    return html`
      <${Empty} icon="graph" title="Nothing is connected ${focus ? `to ${focus.name}` : "yet"}">
        <p>Tables appear here once a view or a routine names them.</p>
      <//>
    `;
  }
  if (shown.nodes.length > MOST_NODES) {
    return html`
      <${Empty} icon="graph" title="${counted(shown.nodes.length, "object")} are too many for one picture">
        <p>Open a table or a routine, and choose its Lineage tab.</p>
      <//>
    `;
  }
  return html`
    <${Graph} flows=${shown} focus=${start} />
  `;
}

/** What reads and writes what: in a database, or around one of its objects. */
export function Lineage({ database, focus }) {
  const loaded = useLoaded(() => flowsIn(database), [database]);
  return html`
    <${Loaded} from=${loaded}>
      ${(flows) => html`
        <${Part} flows=${flows} focus=${focus} />
      `}
    <//>
  `;
}

export function LineagePage({ parts: [database = user.value.databases[0]] }) {
  const databases = user.value.databases.map((name) => [name, name]);
  return html`
    <${Heading} icon="graph" title="Lineage" facts=${["What reads and writes what; data flows to the right"]}>
      <${Choice}
        label="Database"
        value=${database}
        options=${databases}
        onChoose=${(name) => go(link("lineage", name))}
      />
    <//>
    <${Lineage} database=${database} />
  `;
}
