import { user } from "./api.js";
import { rememberedCell } from "./state.js";

const between = (open, close) => (text) => open + text.replaceAll(close, close + close) + close;
const plainString = between("'", "'");
const limited = (columns, table, count) => `SELECT ${columns}\nFROM ${table}\nLIMIT ${count};`;

/** How each dialect writes what the console writes for its user. */
export const DIALECTS = {
  tsql: {
    title: "T-SQL",
    quoted: between("[", "]"),
    string: (text) => (/^[ -~]*$/.test(text) ? "" : "N") + plainString(text),
    firstRows: (columns, table, count) => `SELECT TOP ${count} ${columns}\nFROM ${table};`,
  },
  postgres: { title: "PostgreSQL", quoted: between('"', '"'), string: plainString, firstRows: limited },
  plsql: {
    title: "PL/SQL",
    quoted: between('"', '"'),
    string: plainString,
    firstRows: (columns, table, count) => `SELECT ${columns}\nFROM ${table}\nFETCH FIRST ${count} ROWS ONLY;`,
  },
  lpsql: {
    title: "LPSQL",
    quoted: between("`", "`"),
    string: (text) => plainString(text.replaceAll("\\", "\\\\")),
    firstRows: limited,
  },
};

/** The dialect that the user has last chosen. */
export const chosenDialect = rememberedCell("dialect", null);

export const usualDialect = () => chosenDialect.value ?? user.value.dialect;

const PLAIN_NAMES = { postgres: /^[a-z_][a-z\d_]*$/, plsql: /^[a-z]\w*$/i };

/** A name of several parts, each of which is quoted if it must be. */
export function nameIn(dialect, ...parts) {
  const isPlain = (part) =>
    (PLAIN_NAMES[dialect] ?? /^[a-z_]\w*$/i).test(part) && !user.value.keywords[dialect].includes(part.toUpperCase());
  return parts.map((part) => (isPlain(part) ? part : DIALECTS[dialect].quoted(part))).join(".");
}
