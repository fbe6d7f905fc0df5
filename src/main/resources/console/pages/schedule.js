import { useState } from "preact/hooks";
import { records, resultOf } from "../core/api.js";
import { forgetCatalog } from "../core/catalog.js";
import { DIALECTS, nameIn } from "../core/dialects.js";
import { html } from "../core/html.js";
import { sheets } from "../core/sheets.js";
import { useLoaded, useReloading } from "../core/state.js";
import { millisOf } from "../core/words.js";
import { Code } from "../editor/code.js";
import { Button } from "../parts/icon.js";
import { Empty, Failure, Loaded, State, When } from "../parts/notices.js";
import { Heading, Listing } from "../parts/page.js";
import { RUNS } from "./history.js";
import { Gone } from "./table.js";

const RELOAD_MILLIS = 1500;
const QUERIES = [
  "SELECT * FROM tarn.schedules WHERE schedule_name = @name",
  "SELECT TOP 200 DB_NAME() AS [database], * FROM tarn.runs WHERE schedule_name = @name ORDER BY run_id DESC",
];

const causeOf = (schedule) =>
  ({
    cron: `Cron “${schedule.cron}” in ${schedule.time_zone}`,
    files: `When files arrive in ${schedule.files}`,
    after: `After ${schedule.after_schedules}`,
  })[schedule.starts_on] ?? "On request";

function Schedule({ database, schedule, runs, onChange }) {
  const [error, setError] = useState(null);
  const { schedule_name: name, statement_text: sql, dialect, state } = schedule;
  const isPaused = state === "disabled";
  const isProfiled = schedule.is_profiled === "YES";
  async function alter(clause) {
    const order = { database, sql: `ALTER SCHEDULE ${nameIn("tsql", name)} ${clause}` };
    setError(
      await resultOf(order).then(
        () => null,
        (problem) => problem,
      ),
    );
    onChange();
    forgetCatalog();
  }
  return html`
    <${Heading}
      icon="clock"
      title=${name}
      facts=${[
        html`
          <${State} state=${isPaused ? "paused" : state} />
        `,
        causeOf(schedule),
        schedule.next_run &&
          html`
            Next
            <${When} millis=${millisOf(schedule.next_run)} />
          `,
        `${DIALECTS[dialect].title}, as ${schedule.owner_name}`,
      ]}
    >
      <label class="check" title="Later runs get a profile. Loops that only compute run more slowly then.">
        <input type="checkbox" checked=${isProfiled} onChange=${() => alter(`SET (PROFILE = ${!isProfiled})`)} />
        Time each line
      </label>
      ${
        sql &&
        html`
          <${Button} icon="code" onClick=${() => sheets.open({ name, sql, dialect, database })}>Open in the editor<//>
        `
      }
      <${Button}
        icon=${isPaused ? "clock" : "pause"}
        onClick=${() => alter(`SET (ENABLED = ${isPaused ? "TRUE" : "FALSE"})`)}
      >
        ${isPaused ? "Resume" : "Pause"}
      <//>
      <${Button} kind="primary" icon="play" onClick=${() => alter("RUN")}>Run now<//>
    <//>
    ${
      error &&
      html`
        <div class="padded"><${Failure} error=${error} /></div>
      `
    }
    ${
      sql &&
      html`
        <div class="excerpt"><${Code} text=${sql} dialect=${dialect} /></div>
      `
    }
    ${
      runs.length
        ? html`
            <${Listing} columns=${RUNS} rows=${runs} />
          `
        : html`
            <${Empty} icon="clock" title="It has not run yet"><p>Wait for it, or choose “Run now”.</p><//>
          `
    }
  `;
}

export function SchedulePage({ parts: [database, name] }) {
  const load = () => Promise.all(QUERIES.map((sql) => records(database, sql, { name })));
  const loaded = useReloading(useLoaded(load, []), RELOAD_MILLIS);
  return html`
    <${Loaded} from=${loaded}>
      ${([[schedule], runs]) =>
        schedule
          ? html`
              <${Schedule} ...${{ database, schedule, runs }} onChange=${loaded.reload} />
            `
          : html`
              <${Gone} name="schedule ${name}" />
            `}
    <//>
  `;
}
