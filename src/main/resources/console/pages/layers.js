// Lays a directed graph out from left to right. A node has an id, and an edge has the nodes from and to.

export const NODE = { width: 176, height: 44 };
const GAP = { x: 52, y: 18 };
const MARGIN = 28;
const BEND_HEIGHT = 4;
const SWEEPS = 6;

/** Each node stands to the right of all that lead to it, except along an edge that closes a cycle. */
function layersOf(nodes, edges) {
  const incoming = Map.groupBy(edges, (edge) => edge.to);
  const layers = new Map();
  function layerOf(node) {
    if (!layers.has(node)) {
      layers.set(node, -1);
      layers.set(node, Math.max(-1, ...(incoming.get(node) ?? []).map((edge) => layerOf(edge.from))) + 1);
    }
    return layers.get(node);
  }
  nodes.forEach(layerOf);
  for (const [node, outgoing] of Map.groupBy(edges, (edge) => edge.from)) {
    if (!incoming.has(node)) layers.set(node, Math.min(...outgoing.map((edge) => layers.get(edge.to))) - 1);
  }
  return layers;
}

/** An edge that crosses layers has a bend in each, so that it runs between their nodes. */
function chainOf(edge, slots, columns) {
  const [first, last] = [slots.get(edge.from), slots.get(edge.to)].sort((one, other) => one.layer - other.layer);
  const chain = [first];
  for (let layer = first.layer + 1; layer < last.layer; layer++) {
    chain.push({ layer, height: BEND_HEIGHT, neighbours: [] });
    columns[layer].push(chain.at(-1));
  }
  chain.push(last);
  for (let place = 1; place < chain.length; place++) {
    chain[place].neighbours.push(chain[place - 1]);
    chain[place - 1].neighbours.push(chain[place]);
  }
  return chain;
}

const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

/** Moves a column's slots as near to their neighbours in another layer as they can be without overlapping. */
function settle(column, layer) {
  for (const slot of column) {
    const pulls = slot.neighbours.filter((other) => other.layer === layer);
    slot.wanted = pulls.length ? mean(pulls.map((other) => other.y)) : (slot.y ?? 0);
  }
  column.sort((one, other) => one.wanted - other.wanted);
  column.forEach((slot, place) => {
    const above = column[place - 1];
    slot.y = Math.max(slot.wanted, above ? above.y + (above.height + slot.height) / 2 + GAP.y : -Infinity);
  });
  const drift = mean(column.map((slot) => slot.y - slot.wanted));
  column.forEach((slot) => (slot.y -= drift));
}

function pathOf(chain) {
  return chain.slice(1).reduce((path, slot, place) => {
    const [left, bend] = [chain[place].x + NODE.width, GAP.x / 2];
    return `${path}${place ? "L" : "M"}${left} ${chain[place].y}C${left + bend} ${chain[place].y} ${slot.x - bend} ${slot.y} ${slot.x} ${slot.y}`;
  }, "");
}

/** Gives each node its corner, and each edge its path from left to right, and whether that is backwards. */
export function layOut(nodes, edges) {
  const layers = layersOf(nodes, edges);
  const slots = new Map(nodes.map((node) => [node, { layer: layers.get(node), height: NODE.height, neighbours: [] }]));
  const columns = Array.from({ length: Math.max(...layers.values()) + 1 }, () => []);
  slots.forEach((slot) => columns[slot.layer].push(slot));
  const chains = edges.map((edge) => chainOf(edge, slots, columns));
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    const order = sweep % 2 ? [...columns.keys()].reverse() : [...columns.keys()];
    order.forEach((layer) => settle(columns[layer], sweep % 2 ? layer + 1 : layer - 1));
  }
  const all = columns.flat();
  const top = Math.min(...all.map((slot) => slot.y)) - NODE.height / 2 - MARGIN;
  all.forEach((slot) => Object.assign(slot, { x: MARGIN + slot.layer * (NODE.width + GAP.x), y: slot.y - top }));
  return {
    width: 2 * MARGIN + columns.length * (NODE.width + GAP.x) - GAP.x,
    height: Math.max(...all.map((slot) => slot.y)) + NODE.height / 2 + MARGIN,
    nodes: nodes.map((node) => ({ node, x: slots.get(node).x, y: slots.get(node).y - NODE.height / 2 })),
    edges: edges.map((edge, place) => ({
      edge,
      path: pathOf(chains[place]),
      isBackwards: chains[place][0] !== slots.get(edge.from),
    })),
  };
}
