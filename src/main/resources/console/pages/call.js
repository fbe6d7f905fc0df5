import { useEffect, useMemo, useState } from "preact/hooks";
import { get } from "../core/api.js";
import { DIALECTS } from "../core/dialects.js";
import { html } from "../core/html.js";
import { go, link } from "../core/route.js";
import { Run, startCall } from "../core/run.js";
import { sheets } from "../core/sheets.js";
import { useLoaded, useWatched } from "../core/state.js";
import { gist, moment, number, size } from "../core/words.js";
import { Code } from "../editor/code.js";
import { Button } from "../parts/icon.js";
import { Empty, Failure, Loaded, State, Waiting } from "../parts/notices.js";
import { Heading, Listing } from "../parts/page.js";
import { Tabs } from "../parts/tabs.js";
import { Elapsed, Results } from "../results/results.js";
import { statementColumns } from "./history.js";
import { Profile } from "./profile.js";

const INTERRUPTED = {
  message: "The server stopped while this call ran.",
  hint: "It may have committed all, some or none of its work. Look at the data before you run it again.",
};

const sum = (items, member) => items.reduce((total, item) => total + item[member], 0);

function Figures({ run, statements }) {
  const figures = [
    [
      "Time",
      html`
        <${Elapsed} run=${run} />
      `,
    ],
    ["Rows returned", number(run.call.rows)],
    // Under NOCOUNT, or in a block, no count is reported.
    ...(run.call.rowsAffected ? [["Rows changed", number(run.call.rowsAffected)]] : []),
    ["Engine statements", number(statements.length)],
    ["Lake files read", number(sum(statements, "files"))],
    ["Bytes read", size(sum(statements, "bytes"))],
  ];
  return html`
    <dl class="figures">
      ${figures.map(
        ([name, value]) => html`
          <div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>
        `,
      )}
    </dl>
  `;
}

const Statements = ({ statements, dialect }) =>
  statements.length
    ? html`
        <${Listing} columns=${statementColumns(dialect)} rows=${statements} />
      `
    : html`
        <${Empty} icon="check" title="No statement needed the engine">
          <p>Tarn did all of this call's work by itself.</p>
        <//>
      `;

function Call({ run, details }) {
  const { call } = run;
  const { sql, repeatable, statements, profile } = details;
  const [chosen, setChosen] = useState(null);
  const [refusal, setRefusal] = useState(null);
  const tab = chosen ?? (call.state === "running" || (!call.profiled && run.results.length) ? "results" : "code");
  const order = { sql, dialect: call.dialect, database: call.database };
  const profileAgain = () => startCall({ ...order, profile: true }).then(({ id }) => go(link("call", id)), setRefusal);
  const error = refusal ?? (call.state === "interrupted" ? INTERRUPTED : call.state === "failed" && call.error);
  const tabs = [
    { id: "code", title: call.profiled ? "Profile" : "SQL" },
    { id: "statements", title: "Statements", count: statements.length ? number(statements.length) : null },
    { id: "results", title: "Results and messages" },
  ];
  const panels = {
    code: () =>
      profile.length
        ? html`
            <${Profile} texts=${profile} call=${call} />
          `
        : html`
            <${Code} text=${sql} dialect=${call.dialect} />
          `,
    statements: () => html`
      <${Statements} statements=${statements} dialect=${call.dialect} />
    `,
    results: () => html`
      <${Results} run=${run} isSummarised=${false} />
    `,
  };
  return html`
    <${Heading}
      icon="gauge"
      title=${gist(call.sql).slice(0, 120) || "An empty call"}
      facts=${[
        html`
          <${State} state=${call.state} />
        `,
        DIALECTS[call.dialect].title,
        call.database,
        moment(call.startedMillis),
      ]}
    >
      ${
        repeatable &&
        html`
          <${Button} icon="code" onClick=${() => sheets.open(order)}>Edit<//>
        `
      }
      ${
        call.state === "running"
          ? html`
              <${Button} kind="danger" icon="stop" onClick=${() => run.cancel()}>Cancel<//>
            `
          : repeatable &&
            html`
              <${Button} icon="gauge" title="Runs the SQL once more, in a new session" onClick=${profileAgain}>
                Run again with a profile
              <//>
            `
      }
    <//>
    <${Figures} run=${run} statements=${statements} />
    ${
      error &&
      html`
        <div class="padded"><${Failure} error=${error} /></div>
      `
    }
    <div class="bar"><${Tabs} label="Call" tabs=${tabs} current=${tab} onChoose=${setChosen} /></div>
    ${panels[tab]()}
  `;
}

export function CallPage({ parts: [id] }) {
  const run = useWatched(useMemo(() => new Run(() => get(`calls/${encodeURIComponent(id)}`)), []));
  const details = useLoaded(() => get(`calls/${encodeURIComponent(id)}/details`), [run.call?.state === "running"]);
  useEffect(() => () => run.abandon(), []);
  return html`
    <${Loaded} from=${details}>
      ${(value) =>
        run.call
          ? html`
              <${Call} run=${run} details=${value} />
            `
          : html`
              <${Waiting} />
            `}
    <//>
  `;
}
