import { useState } from "preact/hooks";
import { records } from "../core/api.js";
import { columnsOf, factsOf, isOpen, objectOf } from "../core/catalog.js";
import { DIALECTS, nameIn, usualDialect } from "../core/dialects.js";
import { html } from "../core/html.js";
import { sheets } from "../core/sheets.js";
import { useLoaded } from "../core/state.js";
import { capitalised, counted, duration, millisOf, number } from "../core/words.js";
import { Code } from "../editor/code.js";
import { Button } from "../parts/icon.js";
import { Empty, Loaded, When } from "../parts/notices.js";
import { Heading, Listing } from "../parts/page.js";
import { Tabs } from "../parts/tabs.js";
import { Preview, PREVIEW_ROWS } from "../results/preview.js";
import { Fields } from "./fields.js";
import { Lineage } from "./lineage.js";

const COLUMNS = [
  {
    title: "Column",
    of: (row) => html`
      <code>${row.column_name}</code>
    `,
  },
  {
    title: "Type",
    of: (row) => html`
      <code class="sql-type">${row.data_type}</code>
    `,
  },
  { title: "NULL", of: (row) => (row.is_nullable === "YES" ? "allowed" : "not allowed") },
  {
    title: "Default",
    of: (row) => html`
      <code>${row.is_identity === "YES" ? "identity" : (row.computed_as ?? row.default_value)}</code>
    `,
  },
  { title: "Comment", wide: true, of: (row) => row.comment },
];

const REFRESHES = [
  { title: "Method", of: (row) => capitalised(row.method) },
  { title: "Reason", wide: true, of: (row) => row.reason },
  { title: "Files read", numeric: true, of: (row) => number(row.files_read) },
  { title: "Rows", numeric: true, of: (row) => number(row.row_count) },
  { title: "Time", numeric: true, of: (row) => duration(millisOf(row.finished_at) - millisOf(row.started_at)) },
  {
    title: "Finished",
    numeric: true,
    of: (row) => html`
      <${When} millis=${millisOf(row.finished_at)} />
    `,
  },
];

function Refreshes({ table: { database, schema, name } }) {
  const sql = "SELECT * FROM tarn.refreshes(@name) ORDER BY finished_at DESC";
  const loaded = useLoaded(() => records(database, sql, { name: nameIn("tsql", schema, name) }), []);
  return html`
    <${Loaded} from=${loaded}>
      ${(rows) =>
        rows.length
          ? html`
              <${Listing} columns=${REFRESHES} rows=${rows} />
            `
          : html`
              <${Empty} icon="refresh" title="No refresh to show">
                <p>REFRESH MATERIALIZED VIEW fills it, and SELECT on it shows its refreshes.</p>
              <//>
            `}
    <//>
  `;
}

export const Hidden = () => html`
  <${Empty} icon="key" title="You may not see this code">
    <p>
      Its owner can grant you
      <code>VIEW DEFINITION</code>
      .
    </p>
  <//>
`;

export const Gone = ({ name }) => html`
  <${Empty} icon="search" title="There is no ${name}">
    <p>It was dropped or renamed, or you may not see it. Look for it with “Go to”.</p>
  <//>
`;

function Definition({ table }) {
  const loaded = useLoaded(() => factsOf(table, "SELECT tarn.ddl(@name) AS text"), []);
  return html`
    <${Loaded} from=${loaded}>
      ${([{ text }]) =>
        text
          ? html`
              <${Code} text=${text} dialect="tsql" />
            `
          : html`
              <${Hidden} />
            `}
    <//>
  `;
}

function Table({ table, facts }) {
  const [tab, setTab] = useState("rows");
  const columns = useLoaded(() => columnsOf(table), []);
  const dialect = usualDialect();
  const { database, schema, name } = table;
  // SELECT * leaves out the column that holds the undeclared fields.
  const names = columns.value?.map((column) => column.column_name) ?? [];
  const shown = names.includes("_extra") ? names.map((each) => nameIn(dialect, each)).join(", ") : "*";
  const firstRows = (count) => ({
    database,
    dialect,
    sql: DIALECTS[dialect].firstRows(shown, nameIn(dialect, schema, name), count),
  });
  const hasFields = columns.value && isOpen(columns.value);
  const panels = {
    rows: [
      "Rows",
      () => html`
        <${Loaded} from=${columns}>
          ${() => html`
            <${Preview} order=${firstRows(PREVIEW_ROWS)} />
          `}
        <//>
      `,
    ],
    columns: [
      "Columns",
      () => html`
        <${Loaded} from=${columns}>
          ${(rows) => html`
            <${Listing} columns=${COLUMNS} rows=${rows} />
          `}
        <//>
      `,
    ],
    ...(table.icon !== "external" && {
      definition: [
        "Definition",
        () => html`
          <${Definition} table=${table} />
        `,
      ],
    }),
    ...(table.type === "MATERIALIZED VIEW" && {
      refreshes: [
        "Refreshes",
        () => html`
          <${Refreshes} table=${table} />
        `,
      ],
    }),
    lineage: [
      "Lineage",
      () => html`
        <${Lineage} database=${database} focus=${table} />
      `,
    ],
  };
  function query() {
    const sheet = sheets.open({ name, ...firstRows(100) });
    sheet.execute(sheet.sql);
  }
  return html`
    <${Heading}
      icon=${table.icon}
      above="${schema}."
      title=${name}
      facts=${[
        capitalised(table.type),
        columns.value && (hasFields ? "Takes any field" : counted(columns.value.length, "column")),
        facts.created &&
          html`
            Created
            <${When} millis=${millisOf(facts.created)} />
          `,
        facts.comment,
      ]}
    >
      <${Button} kind="primary" icon="code" onClick=${query}>Query<//>
    <//>
    <div class="beside">
      <div class="stacked">
        <div class="bar">
          <${Tabs}
            label="Table"
            tabs=${Object.entries(panels).map(([id, [title]]) => ({ id, title }))}
            current=${tab}
            onChoose=${setTab}
          />
        </div>
        ${panels[tab][1]()}
      </div>
      ${
        hasFields &&
        html`
          <${Fields} table=${table} dialect=${dialect} />
        `
      }
    </div>
  `;
}

export function TablePage({ parts: [database, schema, name] }) {
  const loaded = useLoaded(() => factsOf({ database, schema, name }, "SELECT * FROM tarn.tables(@name)"), []);
  return html`
    <${Loaded} from=${loaded}>
      ${([facts]) =>
        facts
          ? html`
              <${Table} table=${objectOf(database, schema, name, facts.table_type)} facts=${facts} />
            `
          : html`
              <${Gone} name="${schema}.${name}" />
            `}
    <//>
  `;
}
