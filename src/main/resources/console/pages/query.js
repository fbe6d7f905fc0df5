import { useEffect, useRef } from "preact/hooks";
import { user } from "../core/api.js";
import { DIALECTS } from "../core/dialects.js";
import { html } from "../core/html.js";
import { sheets } from "../core/sheets.js";
import { rememberedCell, useCell, useWatched } from "../core/state.js";
import { Editor, goTo, insert, textToRun } from "../editor/editor.js";
import { Divider } from "../parts/divider.js";
import { Button } from "../parts/icon.js";
import { Empty, Keys, keysText } from "../parts/notices.js";
import { Choice, useTitle } from "../parts/page.js";
import { moveAmongTabs } from "../parts/tabs.js";
import { Results } from "../results/results.js";
import { Fields, useOpenTable } from "./fields.js";

const SHORTCUTS = [
  ["Mod Enter", "Run the selection, or everything"],
  ["Mod Shift Enter", "Run it with a profile"],
  ["Mod .", "Cancel"],
  ["Ctrl Space", "Suggest tables, columns and fields"],
  ["Mod K", "Go to anything"],
  ["F6", "Move to the next pane"],
];

const editorHeight = rememberedCell("editor", 280);
const showsFields = rememberedCell("fields", true);

function SheetTab({ sheet }) {
  const isCurrent = sheet === sheets.current;
  const rename = () => sheet.change({ name: prompt("A name for this tab:", sheet.name)?.trim() || sheet.name });
  const press = (event) => (event.key === "Delete" && sheets.close(sheet)) || (event.key === "F2" && rename());
  return html`
    <div class="sheet-tab">
      <button
        role="tab"
        aria-selected=${isCurrent}
        tabindex=${isCurrent ? 0 : -1}
        title="Double-click to rename"
        onClick=${() => sheets.select(sheet)}
        onDblClick=${rename}
        onKeyDown=${press}
      >
        ${
          sheet.run?.isRunning &&
          html`
            <span class="spinner" />
          `
        }${sheet.name}
      </button>
      <${Button} icon="close" title="Close ${sheet.name}" tabindex="-1" onClick=${() => sheets.close(sheet)} />
    </div>
  `;
}

function Transaction({ sheet }) {
  return html`
    <span class="transaction">
      Transaction open
      <button class="link" onClick=${() => sheet.execute("COMMIT")}>Commit</button>
      <button class="link" onClick=${() => sheet.execute("ROLLBACK")}>Roll back</button>
    </span>
  `;
}

function Toolbar({ sheet, onRun, hasFields }) {
  const run = useWatched(sheet.run);
  const databases = [...new Set([...user.value.databases, sheet.database])].map((name) => [name, name]);
  const dialects = Object.entries(DIALECTS).map(([id, { title }]) => [id, title]);
  return html`
    <div class="toolbar">
      ${
        run?.isRunning
          ? html`
              <${Button} kind="danger main" icon="stop" title=${keysText("Mod .")} onClick=${() => run.cancel()}>
                ${run.isCancelling ? "Cancelling" : "Cancel"}
              <//>
            `
          : html`
              <${Button} kind="primary main" icon="play" title=${keysText("Mod Enter")} onClick=${() => onRun(false)}>
                Run
              <//>
            `
      }
      <${Button}
        icon="gauge"
        title="Run, and time each line (${keysText("Mod Shift Enter")})"
        disabled=${run?.isRunning}
        onClick=${() => onRun(true)}
      >
        Profile
      <//>
      <${Choice}
        label="Dialect"
        value=${sheet.dialect}
        options=${dialects}
        onChoose=${(dialect) => sheet.change({ dialect })}
      />
      <${Choice}
        label="Database"
        value=${sheet.database}
        options=${databases}
        onChoose=${(database) => sheet.change({ database })}
      />
      ${
        sheet.inTransaction &&
        html`
          <${Transaction} sheet=${sheet} />
        `
      }
      <div class="actions">
        ${
          hasFields &&
          html`
            <${Button}
              kind="quiet"
              icon="fields"
              aria-pressed=${showsFields.value}
              onClick=${() => showsFields.set(!showsFields.value)}
            >
              Fields
            <//>
          `
        }
      </div>
    </div>
  `;
}

const Welcome = () => html`
  <${Empty} icon="play" title="Write a query, or choose a table on the left">
    <dl class="shortcuts">
      ${SHORTCUTS.map(
        ([keys, text]) => html`
          <dt><${Keys} keys=${keys} /></dt>
          <dd>${text}</dd>
        `,
      )}
    </dl>
  <//>
`;

export function QueryPage() {
  const sheet = useWatched(sheets).current;
  const view = useRef();
  const openTable = useOpenTable(sheet);
  const hasPanel = useCell(showsFields) && openTable;
  const run = (isProfiled) => sheets.current.execute(textToRun(view.current), isProfiled);
  useTitle(sheet.name);
  useEffect(() => {
    function press(event) {
      if (!event.ctrlKey && !event.metaKey) return;
      if (event.key === "Enter") run(event.shiftKey);
      else if (event.key === "." && sheets.current.run?.isRunning) sheets.current.run.cancel();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  return html`
    <div class="sheet-tabs" role="tablist" aria-label="Queries" onKeyDown=${moveAmongTabs}>
      ${sheets.all.map(
        (each) => html`
          <${SheetTab} key=${each.key} sheet=${each} />
        `,
      )}
      <${Button} icon="plus" title="New query" onClick=${() => sheets.open()} />
    </div>
    <div class="beside">
      <div class="stacked">
        <${Toolbar} sheet=${sheet} onRun=${run} hasFields=${openTable} />
        <div class="editor-pane" style=${{ height: useCell(editorHeight) }}>
          <${Editor} sheet=${sheet} view=${view} />
        </div>
        <${Divider} cell=${editorHeight} axis="y" least=${72} most=${innerHeight - 200} label="Height of the editor" />
        ${
          sheet.run
            ? html`
                <${Results} key=${sheet.key} run=${sheet.run} onPlace=${(place) => goTo(view.current, place)} />
              `
            : html`
                <${Welcome} />
              `
        }
      </div>
      ${
        hasPanel &&
        html`
          <${Fields}
            key=${openTable.href}
            table=${openTable}
            dialect=${sheet.dialect}
            onPick=${(text) => insert(view.current, text)}
          />
        `
      }
    </div>
  `;
}
