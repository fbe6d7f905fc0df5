import { records } from "../core/api.js";
import { html } from "../core/html.js";
import { link } from "../core/route.js";
import { useLoaded } from "../core/state.js";
import { duration, millisOf, moment } from "../core/words.js";
import { Empty, Failure, Loaded, State } from "../parts/notices.js";
import { Heading } from "../parts/page.js";
import { Profile } from "./profile.js";

const QUERIES = [
  "SELECT * FROM tarn.runs WHERE schedule_name = @name AND run_id = @id",
  "SELECT * FROM tarn.run_profiles WHERE schedule_name = @name AND run_id = @id ORDER BY text_id, line",
];

/** Rows of tarn.run_profiles, as the texts of a call's profile. */
const textsOf = (rows) =>
  [...Map.groupBy(rows, (row) => row.text_id).values()].map((lines) => ({
    name: lines[0].source,
    kind: lines[0].kind,
    dialect: lines[0].dialect,
    firstLine: Number(lines[0].line),
    text: lines.map((row) => row.code).join("\n"),
    lines: lines
      .filter((row) => row.executions !== null)
      .map((row) => ({
        line: Number(row.line),
        executions: Number(row.executions),
        totalMs: Number(row.total_ms),
        ownMs: Number(row.own_ms),
        rows: Number(row.row_count),
        bytes: Number(row.bytes_read),
      })),
  }));

/** The profile of one of a schedule's runs. */
export function RunPage({ parts: [database, name, id] }) {
  const loaded = useLoaded(() => Promise.all(QUERIES.map((sql) => records(database, sql, { name, id }))), []);
  const back = html`
    <a class="button plain" href=${link("schedule", database, name)}>All its runs</a>
  `;
  const show = ([[run], lines]) =>
    run && lines.length
      ? html`
          <${Heading}
            icon="gauge"
            title="${name}, run ${id}"
            facts=${[
              html`
                <${State} state=${run.status} />
              `,
              duration(run.elapsed_ms),
              moment(millisOf(run.started)),
            ]}
          >
            ${back}
          <//>
          ${
            run.error &&
            html`
              <div class="padded"><${Failure} error=${{ code: run.error_code, message: run.error }} /></div>
            `
          }
          <${Profile} texts=${textsOf(lines)} />
        `
      : html`
          <${Empty} icon="gauge" title="This run has no profile">
            <p>A schedule keeps its last ten.</p>
            ${back}
          <//>
        `;
  return html`
    <${Loaded} from=${loaded}>${show}<//>
  `;
}
