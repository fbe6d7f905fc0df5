import { greet, user } from "../core/api.js";
import { html } from "../core/html.js";
import { link } from "../core/route.js";
import { useCell } from "../core/state.js";
import { Button, Icon } from "../parts/icon.js";
import { Keys } from "../parts/notices.js";
import { databaseNode } from "./branches.js";
import { logOut, PLACES, switchTheme } from "./commands.js";
import { Tree } from "./tree.js";

export function Sidebar({ width, page, onSearch }) {
  const { login, version, databases } = useCell(user);
  return html`
    <aside class="sidebar" style=${{ width }}>
      <a class="brand" href=${link("query")} title="Tarn ${version}">
        <img src="/console/tarn.svg" alt="" width="24" height="24" />
        Tarn
      </a>
      <button class="search" onClick=${onSearch}>
        <${Icon} name="search" />
        Go to…
        <${Keys} keys="Mod K" />
      </button>
      <nav aria-label="Pages">
        ${PLACES.map(
          (place) => html`
            <a href=${place.href} aria-current=${place.page === page ? "page" : null}>
              <${Icon} name=${place.icon} />
              ${place.name}
            </a>
          `,
        )}
      </nav>
      <h2>
        Catalog
        <${Button} icon="refresh" title="Read the catalog again" onClick=${greet} />
      </h2>
      <${Tree} roots=${databases.map(databaseNode)} />
      <footer>
        <span class="avatar" aria-hidden="true">${[...login][0]}</span>
        <span class="who">${login}</span>
        <a class="button bare" href=${link("tokens")} title="Tokens" aria-label="Tokens"><${Icon} name="key" /></a>
        <${Button} icon="moon" title="Switch between light and dark" onClick=${switchTheme} />
        <${Button} icon="leave" title="Log out" onClick=${logOut} />
      </footer>
    </aside>
  `;
}
