import { records } from "../core/api.js";
import { objectOf } from "../core/catalog.js";

/** What reads, writes and calls what in a database. An edge follows the data. */
export async function flowsIn(database) {
  const nodes = new Map();
  function nodeOf(schema, name, type) {
    const id = idOf({ schema, name });
    const node =
      type === "FILES"
        ? { name: name.replace(/^\w+:\/\/[^/]+\//, ""), type, icon: "folder" }
        : objectOf(database, schema, name, type);
    return nodes.get(id) ?? nodes.set(id, { ...node, id }).get(id);
  }
  const edges = (await records(database, "SELECT * FROM tarn.dependencies WHERE referenced_type IS NOT NULL")).map(
    (row) => {
      const code = nodeOf(row.schema_name, row.object_name, row.object_type);
      const used = nodeOf(row.referenced_schema, row.referenced_name, row.referenced_type);
      if (row.usage.includes("WRITE"))
        return { from: code, to: used, kind: "write", isBothWays: row.usage.includes("READ") };
      return { from: used, to: code, kind: row.usage === "READ" ? "read" : "call" };
    },
  );
  return { nodes: [...nodes.values()], edges: edges.filter((edge) => edge.from !== edge.to) };
}

export const idOf = ({ schema, name }) => (schema ? `${schema}.${name}` : name);

/** A node, all that leads to it, and all that it leads to, the nearest first. */
export function around({ edges }, start, most = Infinity) {
  const ways = [
    { edges: Map.groupBy(edges, (edge) => edge.from), end: "to" },
    { edges: Map.groupBy(edges, (edge) => edge.to), end: "from" },
  ];
  const found = ways.flatMap((way) => {
    const reached = new Set([start]);
    for (const node of reached) way.edges.get(node)?.forEach((edge) => reached.add(edge[way.end]));
    return [...reached].slice(0, most / 2);
  });
  return new Set(found);
}

export const among = ({ edges }, nodes) => ({
  nodes: [...nodes],
  edges: edges.filter((edge) => nodes.has(edge.from) && nodes.has(edge.to)),
});
