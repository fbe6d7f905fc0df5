import { useState } from "preact/hooks";
import { records, resultOf } from "../core/api.js";
import { catalogVersion, columnsOf, isOpen, objectsIn } from "../core/catalog.js";
import { DIALECTS, nameIn } from "../core/dialects.js";
import { html } from "../core/html.js";
import { sheets } from "../core/sheets.js";
import { useCell, useLoaded } from "../core/state.js";
import { counted, number } from "../core/words.js";
import { Button } from "../parts/icon.js";
import { Failure, Loaded } from "../parts/notices.js";

const MOST_TABLES = 8;
const MOST_FIELDS = 200;

/** The first open table that a sheet's text reads from. */
export function useOpenTable({ sql, database }) {
  const names = [...sql.matchAll(/\b(?:from|join|into|update)\s+([^\s,;()]+)/gi)]
    .slice(0, MOST_TABLES)
    .map(([, name]) => name.replace(/["`[\]]/g, "").toLowerCase());
  async function find() {
    const objects = await objectsIn(database);
    for (const written of names) {
      const namesakes = objects.filter(
        ({ name, isCode }) => !isCode && `.${written}`.endsWith(`.${name.toLowerCase()}`),
      );
      const table = namesakes.find(({ schema }) => written.includes(`${schema.toLowerCase()}.`)) ?? namesakes[0];
      if (table && isOpen(await columnsOf(table).catch(() => []))) return table;
    }
    return null;
  }
  return useLoaded(find, [names.join(), database, useCell(catalogVersion)]).value;
}

/** A call of a function whose argument is the table's name. */
const about = ({ database, schema, name }, dialect, sqlOf) =>
  resultOf({ database, dialect, sql: sqlOf(DIALECTS[dialect].string(nameIn(dialect, schema, name))) });

async function survey(table, dialect) {
  const columns = "field, records, types, distinct_values, common_values, suggested_type";
  const [{ rows }, [{ total }]] = await Promise.all([
    about(table, dialect, (name) => `SELECT ${columns} FROM fields(${name}) ORDER BY records DESC, field`),
    records(table.database, `SELECT COUNT_BIG(*) AS total FROM ${nameIn("tsql", table.schema, table.name)}`),
  ]);
  const fields = rows.map(([path, count, kinds, distinct, common, type]) => ({
    path,
    kinds,
    distinct,
    type,
    share: Math.min(1, count / total),
    common: Object.entries(JSON.parse(common ?? "{}")).sort((one, other) => other[1] - one[1]),
  }));
  return { total, fields };
}

/** A path as SQL. That of an array's elements stops at the array. */
function written(path, dialect) {
  const keys = path.match(/"(?:[^"]|"")*"|\[]|[^.[]+/g);
  const end = keys.includes("[]") ? keys.indexOf("[]") : keys.length;
  return nameIn(
    dialect,
    ...keys.slice(0, end).map((key) => (key[0] === '"' ? key.slice(1, -1).replaceAll('""', '"') : key)),
  );
}

const percent = (share) => (share < 0.01 ? "<1%" : `${Math.floor(share * 100)}%`);

function Field({ field: { path, share, kinds, type, distinct, common }, onPick }) {
  return html`
    <li>
      <div class="field-name">
        ${
          onPick
            ? html`
                <button title="Put it in the query" onClick=${() => onPick(path)}>${path}</button>
              `
            : html`
                <b>${path}</b>
              `
        }
        <span class="share" title="The share of records that have it">
          <span style=${{ width: `${share * 100}%` }} />
        </span>
        <span class="percent">${percent(share)}</span>
      </div>
      <p class="facts">
        <span>${kinds}</span>
        <span>${type?.toLowerCase()}</span>
        ${
          distinct > 0 &&
          html`
            <span>${counted(distinct, "value")}</span>
          `
        }
      </p>
      <p class="chips">
        ${common
          .filter(([, count]) => count > 1 || distinct <= 5)
          .map(
            ([value, count]) => html`
              <span title=${value}>
                ${value}
                <small>${number(count)}</small>
              </span>
            `,
          )}
      </p>
    </li>
  `;
}

/** What the records of an open table hold. Where there is onPick, it gets the SQL of a field that is clicked. */
export function Fields({ table, dialect, onPick }) {
  const loaded = useLoaded(() => survey(table, dialect), [dialect]);
  const [typed, setTyped] = useState("");
  const [error, setError] = useState(null);
  async function writeView() {
    const { rows } = await about(
      table,
      dialect,
      (name) => `SELECT typed_view(${name})${dialect === "plsql" ? " FROM dual" : ""}`,
    );
    sheets.open({ name: `${table.name}_typed`, sql: rows[0][0], dialect, database: table.database });
  }
  function list({ fields }) {
    const wanted = fields.filter((field) => field.path.toLowerCase().includes(typed.toLowerCase()));
    return html`
      <ul>
        ${wanted.slice(0, MOST_FIELDS).map(
          (field) => html`
            <${Field} key=${field.path} field=${field} onPick=${onPick && ((path) => onPick(written(path, dialect)))} />
          `,
        )}
        ${
          wanted.length > MOST_FIELDS &&
          html`
            <li class="faint">${number(wanted.length - MOST_FIELDS)} more. Type a part of a name above.</li>
          `
        }
        ${
          wanted.length === 0 &&
          html`
            <li class="faint">${typed ? "No field has this name." : "The table has no records yet."}</li>
          `
        }
      </ul>
    `;
  }
  return html`
    <aside class="fields" aria-label="Fields">
      <header>
        <h2>Fields of ${table.name}</h2>
        <span class="faint">${loaded.value && counted(loaded.value.total, "record")}</span>
        <input
          type="search"
          aria-label="Filter the fields"
          placeholder="Filter the fields"
          onInput=${(event) => setTyped(event.target.value)}
        />
      </header>
      <${Loaded} from=${loaded}>${list}<//>
      <footer>
        ${
          error &&
          html`
            <${Failure} error=${error} />
          `
        }
        <${Button}
          icon="view"
          title="Opens a CREATE VIEW that casts each field to its type"
          onClick=${() => writeView().catch(setError)}
        >
          Write the typed view
        <//>
      </footer>
    </aside>
  `;
}
