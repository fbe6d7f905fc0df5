import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { link } from "../core/route.js";
import { useWatched } from "../core/state.js";
import { counted, duration, number } from "../core/words.js";
import { Button, Icon } from "../parts/icon.js";
import { Empty, Failure, State, Waiting } from "../parts/notices.js";
import { Tabs } from "../parts/tabs.js";
import { canDraw, Chart } from "./chart.js";
import { Grid } from "./grid.js";

const MESSAGES = "messages";
const CANCELLED = "57014";
const MOST_TABS = 200;

function Messages({ run, onPlace }) {
  const log = useRef();
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current && log.current) log.current.scrollTop = log.current.scrollHeight;
  });
  const failure = run.failure ?? (run.messages.some((entry) => entry.error) ? null : run.call?.error);
  if (!run.messages.length && !failure) {
    return run.isRunning
      ? html`
          <${Waiting}>Running. Rows and messages appear here as they come.<//>
        `
      : html`
          <${Empty} icon="check" title="Done">
            <p>${run.results.length ? "There were no messages." : "It gave no rows and no messages."}</p>
          <//>
        `;
  }
  const noteScroll = ({ target }) =>
    (follows.current = target.scrollHeight - target.scrollTop - target.clientHeight < 40);
  return html`
    <div class="messages" role="log" tabindex="0" ref=${log} onScroll=${noteScroll}>
      ${
        run.dropped > 0 &&
        html`
          <p class="faint">${counted(run.dropped, "earlier message")} not shown</p>
        `
      }
      ${run.messages.map(({ message, rowsAffected, error }) => {
        if (error?.sqlState === CANCELLED && run.state === "cancelled")
          return html`
            <p class="faint">${error.message}</p>
          `;
        if (error)
          return html`
            <${Failure} error=${error} onPlace=${onPlace} />
          `;
        return message === undefined
          ? html`
              <p class="faint">${counted(rowsAffected, "row")} affected</p>
            `
          : html`
              <p>${message}</p>
            `;
      })}
      ${
        failure &&
        html`
          <${Failure} error=${failure} />
        `
      }
    </div>
  `;
}

export function Elapsed({ run }) {
  const [, setNow] = useState();
  useEffect(() => {
    const timer = run.isRunning && setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, [run, run.isRunning]);
  if (run.isRunning) return `${((Date.now() - run.began) / 1000).toFixed(1)} s`;
  return run.call && duration(run.call.elapsedMs);
}

function Progress({ run }) {
  const share = run.call?.progress;
  return html`
    <div class="progress" role="progressbar" aria-label="Progress" aria-valuenow=${share && Math.round(share * 100)}>
      <span style=${share ? { width: `${share * 100}%` } : null} />
    </div>
  `;
}

/** Errors come first, then the first result set. */
function usualTab(run) {
  return run.state === "failed" || !run.results.length ? MESSAGES : 0;
}

/** What a run gives, as it gives it. With isSummarised, its state and a link to its page stand beside the tabs. */
export function Results({ run, onPlace, isSummarised = true }) {
  useWatched(run);
  const [chosen, setChosen] = useState({});
  const [charted, setCharted] = useState(null);
  const current = chosen.run === run ? chosen.tab : usualTab(run);
  const result = run.results[current];
  // A later run is drawn too, if it can be.
  const isChart = charted !== null && (charted === result || (result && canDraw(result)));
  const tabs = [
    ...run.results.slice(0, MOST_TABS).map((each, id) => ({
      id,
      icon: "table",
      title: run.results.length > 1 ? `Result ${id + 1}` : "Result",
      count: number(each.total ?? each.rows.length),
    })),
    { id: MESSAGES, title: "Messages", count: run.messages.length ? number(run.messages.length + run.dropped) : null },
  ];
  return html`
    <section class="results" aria-label="Results">
      <div class="bar">
        <${Tabs} label="Results" tabs=${tabs} current=${current} onChoose=${(tab) => setChosen({ run, tab })} />
        ${
          isSummarised &&
          html`
            <span class="summary">
              <span role="status"><${State} state=${run.state} /></span>
              <${Elapsed} run=${run} />
            </span>
          `
        }
        <div class="actions">
          ${
            result &&
            html`
              <${Button}
                kind="quiet"
                icon="chart"
                aria-pressed=${Boolean(isChart)}
                onClick=${() => setCharted(isChart ? null : result)}
              >
                Chart
              <//>
            `
          }
          ${
            result &&
            !run.isRunning &&
            html`
              <a class="button quiet" href="/api/calls/${run.call.id}/csv/${current + 1}" download>
                <${Icon} name="download" />
                CSV
              </a>
            `
          }
          ${
            isSummarised &&
            run.call &&
            !run.isRunning &&
            html`
              <a class="button quiet" href=${link("call", run.call.id)}>
                <${Icon} name="gauge" />
                ${run.call.profiled ? "Open profile" : "Details"}
              </a>
            `
          }
        </div>
        ${
          run.isRunning &&
          html`
            <${Progress} run=${run} />
          `
        }
      </div>
      ${
        result?.total > result?.rows.length &&
        html`
          <p class="banner">
            The first ${counted(result.rows.length, "row")} are shown. The CSV has all ${number(result.total)}.
          </p>
        `
      }
      ${
        run.results.length > MOST_TABS &&
        html`
          <p class="banner">The first ${MOST_TABS} of ${counted(run.results.length, "result set")} are shown.</p>
        `
      }
      ${
        result
          ? html`
              <${isChart ? Chart : Grid} key=${result} result=${result} />
            `
          : html`
              <${Messages} run=${run} onPlace=${onPlace} />
            `
      }
    </section>
  `;
}
