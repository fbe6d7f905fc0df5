import { useState } from "preact/hooks";
import { get, post, request, user } from "../core/api.js";
import { html } from "../core/html.js";
import { useLoaded } from "../core/state.js";
import { counted } from "../core/words.js";
import { Button, Icon } from "../parts/icon.js";
import { Empty, Failure, Loaded, When } from "../parts/notices.js";
import { Heading, Listing } from "../parts/page.js";

const LIVES = [7, 30, 90, 365];

const example = (token) =>
  `curl ${location.origin}/api/sql -H 'Authorization: Bearer ${token}' --json '{"sql": "SELECT 1 AS one"}'`;

const Issued = ({ token }) => html`
  <div class="issued" role="status">
    <p>
      <b>Copy the token now.</b>
      It is not shown again.
    </p>
    <p>
      <code>${token}</code>
      <${Button} icon="copy" onClick=${() => navigator.clipboard.writeText(token)}>Copy<//>
    </p>
    <pre>${example(token)}</pre>
  </div>
`;

export function TokensPage() {
  const loaded = useLoaded(() => get("tokens"), []);
  const [outcome, setOutcome] = useState({});
  const settle = (asked) => asked.then(setOutcome, (error) => setOutcome({ error })).then(loaded.reload);
  function issue(event) {
    event.preventDefault();
    const { name, days } = Object.fromEntries(new FormData(event.target));
    event.target.reset();
    settle(post("tokens", { name, days: Number(days) }));
  }
  const revoke = ({ id, name }) =>
    confirm(`Revoke ${name}? Programs that use it will be refused.`) && settle(request("DELETE", `tokens/${id}`));
  const columns = [
    { title: "Name", wide: true, of: (token) => token.name },
    {
      title: "Made",
      of: (token) => html`
        <${When} millis=${token.createdMillis} />
      `,
    },
    {
      title: "Expires",
      of: (token) => html`
        <${When} millis=${token.expiresMillis} />
      `,
    },
    {
      title: "",
      of: (token) => html`
        <button class="link wrong" onClick=${() => revoke(token)}>Revoke</button>
      `,
    },
  ];
  return html`
    <${Heading}
      icon="key"
      title="Tokens"
      facts=${[
        `A program that has one acts as ${user.value.login}`,
        html`
          <a href="/api/openapi.yaml">The API in OpenAPI</a>
        `,
      ]}
    />
    <form class="toolbar roomy" onSubmit=${issue}>
      <input name="name" aria-label="Name" placeholder="What it is for" maxlength="100" size="32" required />
      <select name="days" aria-label="Life">
        ${LIVES.map(
          (days) => html`
            <option value=${days} defaultSelected=${days === 90}>${counted(days, "day")}</option>
          `,
        )}
      </select>
      <button class="button primary">
        <${Icon} name="plus" />
        Make a token
      </button>
    </form>
    ${
      outcome.error &&
      html`
        <div class="padded"><${Failure} error=${outcome.error} /></div>
      `
    }
    ${
      outcome.token &&
      html`
        <${Issued} token=${outcome.token} />
      `
    }
    <${Loaded} from=${loaded}>
      ${({ tokens }) =>
        tokens.length
          ? html`
              <${Listing} columns=${columns} rows=${tokens} />
            `
          : html`
              <${Empty} icon="key" title="No tokens yet">
                <p>Make one above, so that a pipeline can call Tarn without your password.</p>
              <//>
            `}
    <//>
  `;
}
