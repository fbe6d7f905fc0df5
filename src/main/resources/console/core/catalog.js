import { records, user } from "./api.js";
import { nameIn } from "./dialects.js";
import { link } from "./route.js";
import { Cell } from "./state.js";

const OBJECTS = `
  SELECT schema_name, table_name AS name, table_type AS type FROM tarn.tables
  UNION SELECT schema_name, routine_name, routine_type FROM tarn.routines
  UNION SELECT schema_name, package_name, 'PACKAGE' FROM tarn.packages
  ORDER BY 1, 2`;

const known = new Map();

/** Grows whenever what is known of the catalog has been forgotten. */
export const catalogVersion = new Cell(0);

export function forgetCatalog() {
  known.clear();
  catalogVersion.set(catalogVersion.value + 1);
}

user.watch(forgetCatalog);

function once(parts, load) {
  const key = JSON.stringify(parts);
  if (!known.has(key)) {
    known.set(key, load());
    known.get(key).catch(() => known.delete(key));
  }
  return known.get(key);
}

/** The icon and the page of an object, by its type in Tarn's views. */
export function objectOf(database, schema, name, type) {
  const isCode = /PROCEDURE|FUNCTION|PACKAGE|TRIGGER/.test(type);
  const tableIcon = /VIEW/.test(type) ? "view" : /EXTERNAL/.test(type) ? "external" : "table";
  return {
    database,
    schema,
    name,
    type,
    isCode,
    icon: isCode ? ({ FUNCTION: "function", PACKAGE: "package" }[type] ?? "procedure") : tableIcon,
    href: link(isCode ? "routine" : "table", database, schema, name),
  };
}

export const objectsIn = (database) =>
  once(["objects", database], async () =>
    (await records(database, OBJECTS)).map((row) => objectOf(database, row.schema_name, row.name, row.type)),
  );

/** The rows of a query in which @name is an object's name. */
export const factsOf = ({ database, schema, name, written = nameIn("tsql", schema, name) }, sql) =>
  once([sql, database, written], () => records(database, sql, { name: written }));

export const columnsOf = (table) => factsOf(table, "SELECT * FROM tarn.columns(@name) ORDER BY position");

/** Whether a table takes any name for a field of its records. */
export const isOpen = (columns) => columns.some((column) => ["_extra", "_map"].includes(column.column_name));

export const schedulesIn = (database) =>
  once(["schedules", database], () => records(database, "SELECT * FROM tarn.schedules ORDER BY schedule_name"));
