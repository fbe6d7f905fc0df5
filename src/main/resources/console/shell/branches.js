import { get } from "../core/api.js";
import { columnsOf, objectsIn, schedulesIn } from "../core/catalog.js";
import { link } from "../core/route.js";
import { number, size } from "../core/words.js";

// A node has a name and an icon. It may have an href, a remark, and a function that loads its children.

const MOST_CHILDREN = 300;

const note = (name) => ({ name, isNote: true });

const orNote = (nodes, text) => (nodes.length ? nodes : [note(text)]);

function objectNode(object) {
  const columns = async () =>
    (await columnsOf(object)).map((column) => ({ name: column.column_name, icon: "column", remark: column.data_type }));
  return { name: object.name, icon: object.icon, href: object.href, load: object.isCode ? null : columns };
}

function packageNode(object, members) {
  const nodes = members.map((member) => ({ ...objectNode(member), name: member.name.slice(object.name.length + 1) }));
  return { ...objectNode(object), load: async () => orNote(nodes, "No routines") };
}

function schemaNode([name, everything], _, all) {
  const packages = new Set(everything.filter(({ type }) => type === "PACKAGE").map((each) => each.name));
  const byPackage = Map.groupBy(everything, (object) => {
    const [start, member] = object.name.split(".");
    return object.isCode && member && packages.has(start) ? start : null;
  });
  const objects = byPackage.get(null) ?? [];
  const nodeOf = (object) =>
    object.type === "PACKAGE" ? packageNode(object, byPackage.get(object.name) ?? []) : objectNode(object);
  const shown = objects.toSorted((one, other) => one.isCode - other.isCode).slice(0, MOST_CHILDREN);
  const rest =
    objects.length > shown.length
      ? [note(`${number(objects.length - shown.length)} more; find them with “Go to”`)]
      : [];
  return { name, icon: "schema", startsOpen: all.length <= 3, load: async () => [...shown.map(nodeOf), ...rest] };
}

async function scheduleNodes(database) {
  const nodes = (await schedulesIn(database)).map(({ schedule_name: name, last_status: remark }) => ({
    name,
    remark: remark === "failed" ? remark : null,
    icon: "clock",
    href: link("schedule", database, name),
  }));
  return orNote(nodes, "None yet; see CREATE SCHEDULE");
}

async function lakeNodes(database, folder) {
  const { entries, more } = await get("lake", { database, source: folder?.source, path: folder?.path });
  const nodes = entries.map((entry) => ({
    name: folder ? entry.name : entry.name.replace(/^\w+:\/\/([^./]+)[^/]*/, "$1"),
    title: entry.path || entry.name,
    ...(entry.bytes === undefined
      ? { icon: "folder", load: () => lakeNodes(database, entry) }
      : { icon: "file", remark: size(entry.bytes), href: link("file", database, entry.source, entry.path) }),
  }));
  if (more) nodes.push(note(`Only the first ${number(entries.length)} are listed`));
  return orNote(nodes, folder ? "Empty" : "None; serve with --mount");
}

export const databaseNode = (database, place) => ({
  name: database,
  icon: "database",
  startsOpen: place === 0,
  load: async () => [
    ...orNote(
      [...Map.groupBy(await objectsIn(database), (object) => object.schema)].map(schemaNode),
      "No tables or routines yet",
    ),
    { name: "Schedules", icon: "clock", load: () => scheduleNodes(database) },
    { name: "Lake", icon: "lake", load: () => lakeNodes(database, null) },
  ],
});
