import { get, records, user } from "../core/api.js";
import { DIALECTS } from "../core/dialects.js";
import { html } from "../core/html.js";
import { link } from "../core/route.js";
import { Cell, useCell, useLoaded, useReloading } from "../core/state.js";
import { duration, millisOf, number, size } from "../core/words.js";
import { Snippet } from "../editor/code.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, State, When } from "../parts/notices.js";
import { Heading, Listing } from "../parts/page.js";
import { Tabs } from "../parts/tabs.js";

const MOST = 200;
const RELOAD_MILLIS = 3000;

const callLink = (call) => link("call", call.id);
const scheduleLink = (run) => link("schedule", run.database, run.schedule_name);

const CALLS = [
  {
    title: "State",
    of: (call) => html`
      <${State} state=${call.state} />
    `,
  },
  {
    title: "SQL",
    wide: true,
    of: (call) => html`
      <a href=${callLink(call)}><${Snippet} text=${call.sql} dialect=${call.dialect} /></a>
    `,
  },
  {
    title: "",
    of: (call) =>
      call.profiled &&
      html`
        <span class="faint" title="It has a profile"><${Icon} name="gauge" /></span>
      `,
  },
  { title: "Dialect", of: (call) => DIALECTS[call.dialect].title },
  { title: "Rows", numeric: true, of: (call) => number(call.rows + call.rowsAffected) },
  { title: "Time", numeric: true, of: (call) => duration(call.elapsedMs) },
  {
    title: "Started",
    numeric: true,
    of: (call) => html`
      <${When} millis=${call.startedMillis} />
    `,
  },
];

/** The columns for rows of tarn.runs. */
export const RUNS = [
  {
    title: "State",
    of: (run) => html`
      <${State} state=${run.status} />
    `,
  },
  { title: "Cause", of: (run) => run.cause + (run.attempt > 1 ? `, attempt ${run.attempt}` : "") },
  {
    title: "Output",
    wide: true,
    of: (run) =>
      (run.error || run.output) &&
      html`
        <details>
          <summary class="snippet ${run.error ? "wrong" : ""}">${(run.error ?? run.output).split("\n")[0]}</summary>
          <pre>${[run.output, run.error].filter(Boolean).join("\n")}</pre>
        </details>
      `,
  },
  {
    title: "",
    of: (run) =>
      run.has_profile === "YES" &&
      html`
        <a href=${link("run", run.database, run.schedule_name, run.run_id)}>Profile</a>
      `,
  },
  { title: "Time", numeric: true, of: (run) => run.elapsed_ms && duration(run.elapsed_ms) },
  {
    title: "Started",
    numeric: true,
    of: (run) => html`
      <${When} millis=${millisOf(run.started ?? run.due)} />
    `,
  },
];

/** The columns for statements as a call's details give them. */
export const statementColumns = (dialect) => [
  {
    title: "In",
    of: (each) => html`
      <code>${each.source}</code>
    `,
  },
  {
    title: "Statement",
    wide: true,
    of: (each) => html`
      <${Snippet} text=${each.text} dialect=${dialect} />
      ${
        each.error &&
        html`
          <span class="snippet wrong">${each.error}</span>
        `
      }
    `,
  },
  { title: "Rows", numeric: true, of: (each) => each.rows != null && number(each.rows) },
  { title: "Files", numeric: true, of: (each) => each.files > 0 && number(each.files) },
  { title: "Read", numeric: true, of: (each) => each.bytes > 0 && size(each.bytes) },
  { title: "Time", numeric: true, of: (each) => duration(each.elapsedMs) },
];

async function allRuns() {
  const sql = `SELECT TOP ${MOST} DB_NAME() AS [database], * FROM tarn.runs ORDER BY COALESCE(started, due) DESC`;
  const runs = (await Promise.all(user.value.databases.map((database) => records(database, sql)))).flat();
  return runs.sort((one, other) => (other.started ?? other.due).localeCompare(one.started ?? one.due));
}

const STATEMENTS = `
  SELECT TOP ${MOST} source, query_text AS text, row_count AS [rows], files_read AS files, bytes_read AS bytes,
    elapsed_ms AS elapsedMs, error, started
  FROM tarn.queries WHERE query_text NOT LIKE '%FROM tarn.%' ORDER BY query_id DESC`;

const KINDS = {
  calls: {
    title: "Calls",
    load: async () => (await get("calls", { limit: MOST })).calls,
    columns: CALLS,
    hrefOf: callLink,
    advice: "What you run in the editor, from a routine's form or through POST /api/calls is kept here.",
  },
  runs: {
    title: "Scheduled runs",
    load: allRuns,
    columns: RUNS.toSpliced(1, 0, {
      title: "Schedule",
      of: (run) => html`
        <a href=${scheduleLink(run)}>${run.schedule_name}</a>
      `,
    }),
    hrefOf: scheduleLink,
    advice: "CREATE SCHEDULE runs a statement at set times, or when files arrive. Its runs appear here.",
  },
  statements: {
    title: "Statements of all clients",
    load: () => records(undefined, STATEMENTS),
    columns: [
      ...statementColumns(),
      {
        title: "Started",
        numeric: true,
        of: (each) => html`
          <${When} millis=${millisOf(each.started)} />
        `,
      },
    ],
    advice: "Statements that read or write tables and files appear here, whichever client sent them.",
  },
};

const chosenKind = new Cell("calls");

function Entries({ kind: { load, columns, hrefOf, advice } }) {
  const loaded = useReloading(useLoaded(load, []), RELOAD_MILLIS);
  return html`
    <${Loaded} from=${loaded}>
      ${(rows) =>
        rows.length
          ? html`
              <${Listing} ...${{ columns, rows, hrefOf }} />
            `
          : html`
              <${Empty} icon="history" title="Nothing yet"><p>${advice}</p><//>
            `}
    <//>
  `;
}

export function HistoryPage() {
  const kind = useCell(chosenKind);
  const tabs = Object.entries(KINDS).map(([id, { title }]) => ({ id, title }));
  return html`
    <${Heading} icon="history" title="History" facts=${["What has run, the latest first"]} />
    <div class="bar">
      <${Tabs} label="History" tabs=${tabs} current=${kind} onChoose=${(id) => chosenKind.set(id)} />
    </div>
    <${Entries} key=${kind} kind=${KINDS[kind]} />
  `;
}
