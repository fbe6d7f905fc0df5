import { useState } from "preact/hooks";
import { factsOf, forgetCatalog, objectOf } from "../core/catalog.js";
import { DIALECTS, nameIn } from "../core/dialects.js";
import { html } from "../core/html.js";
import { Run } from "../core/run.js";
import { sheets } from "../core/sheets.js";
import { useLoaded, useWatched } from "../core/state.js";
import { capitalised, millisOf } from "../core/words.js";
import { Code, colouredLines } from "../editor/code.js";
import { Button, Icon } from "../parts/icon.js";
import { Loaded, When } from "../parts/notices.js";
import { Choice, Heading } from "../parts/page.js";
import { Tabs } from "../parts/tabs.js";
import { Results } from "../results/results.js";
import { invocation, takesValue } from "./invocation.js";
import { Lineage } from "./lineage.js";
import { Gone, Hidden } from "./table.js";

const TABS = [
  { id: "source", title: "Source" },
  { id: "lineage", title: "Lineage" },
];

function Argument({ parameter, onType }) {
  const { parameter_name: name, position, data_type: type, has_default: hasDefault, mode, value } = parameter;
  return html`
    <label class="argument">
      <code>${name || `$${position}`}</code>
      <small>${type?.toLowerCase()}</small>
      <input
        value=${value}
        placeholder=${hasDefault === "YES" && !mode.includes("OUT") ? "Its default" : "NULL"}
        spellcheck=${false}
        onInput=${(event) => onType(event.target.value)}
      />
    </label>
  `;
}

function Form({ routine, declared, isOverloaded, run, onRun }) {
  const [values, setValues] = useState({});
  const [isProfiled, setProfiled] = useState(true);
  const parameters = declared.map((parameter) => ({ ...parameter, value: values[parameter.position] ?? "" }));
  const sql = invocation(routine, parameters, isOverloaded);
  useWatched(run);
  function submit(event) {
    event.preventDefault();
    if (!run?.isRunning) onRun({ sql, profile: isProfiled });
  }
  return html`
    <form class="panel" aria-label="Run it" onSubmit=${submit}>
      <h2>Run it</h2>
      ${parameters.filter(takesValue).map(
        (parameter) => html`
          <${Argument}
            parameter=${parameter}
            onType=${(value) => setValues({ ...values, [parameter.position]: value })}
          />
        `,
      )}
      <pre aria-label="The call">${colouredLines(sql, routine.dialect).map((line) => [line, "\n"])}</pre>
      <label class="check" title="Loops that only compute run more slowly meanwhile">
        <input type="checkbox" checked=${isProfiled} onChange=${() => setProfiled(!isProfiled)} />
        Time each line
      </label>
      ${
        run?.isRunning
          ? html`
              <${Button} key="cancel" kind="danger" icon="stop" onClick=${() => run.cancel()}>Cancel<//>
            `
          : html`
              <button key="run" class="button primary">
                <${Icon} name="play" />
                Run
              </button>
            `
      }
    </form>
  `;
}

function Members({ database, members }) {
  const byName = new Map(members.map((each) => [each.routine_name, each]));
  return html`
    <nav class="panel" aria-label="Its routines">
      <h2>Run one of its routines</h2>
      ${[...byName.values()].map((each) => {
        const { href, icon, name } = objectOf(database, each.schema_name, each.routine_name, each.routine_type);
        return html`
          <a class="member" href=${href}>
            <${Icon} name=${icon} />
            ${name.slice(name.indexOf(".") + 1)}
          </a>
        `;
      })}
      ${
        byName.size === 0 &&
        html`
          <p class="faint">It has none that others may call.</p>
        `
      }
    </nav>
  `;
}

function Routine({ database, overloads, parameters, members }) {
  const [place, setPlace] = useState(0);
  const [tab, setTab] = useState("source");
  const [run, setRun] = useState(null);
  const routine = overloads[place];
  const { schema_name: schema, routine_name: name, dialect, definition } = routine;
  const object = objectOf(database, schema, name, routine.routine_type);
  const parametersOf = ({ routine_id: id, member_id: member }) =>
    parameters.filter((each) => each.routine_id === id && each.member_id === member);
  const signatures = overloads.map((each, index) => [
    index,
    `${each.routine_name}(${parametersOf(each)
      .map((parameter) => parameter.data_type?.toLowerCase())
      .join(", ")})`,
  ]);
  function start(order) {
    const started = Run.start({ ...order, dialect, database });
    started.ended.then(forgetCatalog);
    setRun(started);
  }
  const source = () =>
    definition
      ? html`
          <${Code} text=${definition} dialect=${dialect} />
        `
      : html`
          <${Hidden} />
        `;
  return html`
    <${Heading}
      icon=${object.icon}
      above="${schema}."
      title=${name}
      facts=${[
        capitalised(routine.routine_type),
        DIALECTS[dialect].title,
        routine.return_type && `Returns ${routine.return_type.toLowerCase()}`,
        html`
          Changed
          <${When} millis=${millisOf(routine.modified)} />
        `,
      ]}
    >
      ${
        overloads.length > 1 &&
        html`
          <${Choice}
            label="Overload"
            value=${place}
            options=${signatures}
            onChoose=${(value) => setPlace(Number(value))}
          />
        `
      }
      ${
        definition &&
        html`
          <${Button} icon="code" onClick=${() => sheets.open({ name, sql: definition, dialect, database })}>Edit<//>
        `
      }
    <//>
    <div class="beside">
      <div class="stacked">
        <div class="bar"><${Tabs} label="Routine" tabs=${TABS} current=${tab} onChoose=${setTab} /></div>
        ${
          tab === "source"
            ? source()
            : html`
                <${Lineage}
                  database=${database}
                  focus=${routine.member_id > 0 ? objectOf(database, schema, name.split(".")[0], "PACKAGE") : object}
                />
              `
        }
      </div>
      ${
        routine.routine_type === "PACKAGE"
          ? html`
              <${Members} database=${database} members=${members} />
            `
          : html`
              <${Form}
                key=${place}
                routine=${routine}
                declared=${parametersOf(routine)}
                isOverloaded=${overloads.length > 1}
                run=${run}
                onRun=${start}
              />
            `
      }
    </div>
    ${
      run &&
      html`
        <div class="below"><${Results} run=${run} /></div>
      `
    }
  `;
}

export function RoutinePage({ parts: [database, schema, name] }) {
  // A member of a package has the package's name in its own.
  const object = { database, schema, name, written: nameIn("tsql", schema, name.split(".")[0]) };
  const views = [
    `SELECT schema_name, package_name AS routine_name, 'PACKAGE' AS routine_type, dialect, modified, definition
    FROM tarn.packages(@name)`,
    "SELECT * FROM tarn.routines(@name)",
    "SELECT * FROM tarn.parameters(@name) ORDER BY position",
  ];
  const loaded = useLoaded(() => Promise.all(views.map((sql) => factsOf(object, sql))), []);
  function show([packages, routines, parameters]) {
    const named = (each) => each.routine_name.toLowerCase() === name.toLowerCase();
    const overloads = [packages.filter(named), routines.filter(named)].find((found) => found.length) ?? [];
    return overloads.length
      ? html`
          <${Routine} ...${{ database, overloads, parameters }} members=${routines} />
        `
      : html`
          <${Gone} name="${schema}.${name}" />
        `;
  }
  return html`
    <${Loaded} from=${loaded}>${show}<//>
  `;
}
