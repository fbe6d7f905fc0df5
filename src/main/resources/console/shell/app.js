import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { greet, user } from "../core/api.js";
import { html } from "../core/html.js";
import { link, route } from "../core/route.js";
import { rememberedCell, useCell, useLoaded } from "../core/state.js";
import { CallPage } from "../pages/call.js";
import { FilePage } from "../pages/file.js";
import { HistoryPage } from "../pages/history.js";
import { LineagePage } from "../pages/lineage.js";
import { QueryPage } from "../pages/query.js";
import { RoutinePage } from "../pages/routine.js";
import { RunPage } from "../pages/run.js";
import { SchedulePage } from "../pages/schedule.js";
import { TablePage } from "../pages/table.js";
import { TokensPage } from "../pages/tokens.js";
import { Divider } from "../parts/divider.js";
import { Empty, Failure, Loaded } from "../parts/notices.js";
import { Login } from "./login.js";
import { Palette } from "./palette.js";
import { Sidebar } from "./sidebar.js";

const PAGES = new Map([
  ["", QueryPage],
  ["query", QueryPage],
  ["table", TablePage],
  ["routine", RoutinePage],
  ["file", FilePage],
  ["schedule", SchedulePage],
  ["run", RunPage],
  ["history", HistoryPage],
  ["call", CallPage],
  ["lineage", LineagePage],
  ["tokens", TokensPage],
]);

const PANES = "[role=treeitem][tabindex='0'], .cm-content, .grid, .messages, .fields input";

const sidebarWidth = rememberedCell("sidebar", 264);

function focusNextPane(step) {
  const panes = [...document.querySelectorAll(PANES)];
  panes.at((panes.indexOf(document.activeElement) + step) % panes.length)?.focus();
}

const Missing = () => html`
  <${Empty} icon="search" title="There is no such page">
    <a class="button plain" href=${link("query")}>Go to the editor</a>
  <//>
`;

function Page({ name, parts }) {
  const [fault] = useErrorBoundary((problem) => console.error(problem));
  const error = fault && {
    message: "The console could not show this page.",
    detail: fault.message,
    hint: "Reload it, or choose another.",
  };
  return error
    ? html`
        <div class="padded"><${Failure} error=${error} /></div>
      `
    : html`
        <${PAGES.get(name) ?? Missing} parts=${parts} />
      `;
}

function Console() {
  const [name, ...parts] = useCell(route);
  const [isSearching, setSearching] = useState(false);
  useEffect(() => {
    function press(event) {
      if (event.key === "k" && (event.ctrlKey || event.metaKey)) setSearching(true);
      else if (event.key === "F6") focusNextPane(event.shiftKey ? -1 : 1);
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  return html`
    <div class="console">
      <${Sidebar} width=${useCell(sidebarWidth)} page=${name || "query"} onSearch=${() => setSearching(true)} />
      <${Divider} cell=${sidebarWidth} axis="x" least=${200} most=${560} label="Width of the sidebar" />
      <main><${Page} key=${link(name || "query", ...parts)} name=${name} parts=${parts} /></main>
      ${
        isSearching &&
        html`
          <${Palette} onClose=${() => setSearching(false)} />
        `
      }
    </div>
  `;
}

export function App() {
  const greeting = useLoaded(greet, []);
  const who = useCell(user);
  if (who === undefined)
    return html`
      <${Loaded} from=${greeting} />
    `;
  return who === null
    ? html`
        <${Login} />
      `
    : html`
        <${Console} />
      `;
}
