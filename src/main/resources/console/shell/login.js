import { useEffect, useRef, useState } from "preact/hooks";
import { greet, post } from "../core/api.js";
import { html } from "../core/html.js";
import { Failure } from "../parts/notices.js";
import { useTitle } from "../parts/page.js";

export function Login() {
  const [error, setError] = useState(null);
  const first = useRef();
  useTitle("Log in");
  useEffect(() => first.current.focus(), []);
  function submit(event) {
    event.preventDefault();
    post("login", Object.fromEntries(new FormData(event.target)))
      .then(greet)
      .catch(setError);
  }
  return html`
    <main class="login">
      <svg class="landscape" viewBox="0 0 1200 320" preserveAspectRatio="xMidYMax slice" aria-hidden="true">
        <path class="far" d="M0 150 130 70l90 55L380 20l150 115 110-50 140 70L950 40l130 90 120-55v135H0z" />
        <path class="near" d="M0 120l170 70 150-40 190 60h210l180-70 130 40 170-55v85H0z" />
        <path class="water" d="M0 210h1200v110H0z" />
        <path class="ripples" d="M380 236h440M470 262h260M545 288h110" />
      </svg>
      <form onSubmit=${submit}>
        <img src="/console/tarn.svg" alt="" width="44" height="44" />
        <h1>Log in to Tarn</h1>
        <label>
          Login
          <input ref=${first} name="login" autocomplete="username" autocapitalize="off" required />
        </label>
        <label>
          Password
          <input name="password" type="password" autocomplete="current-password" required />
        </label>
        ${
          error &&
          html`
            <${Failure} error=${error} />
          `
        }
        <button class="button primary">Log in</button>
        <details>
          <summary>First time here?</summary>
          <p>
            The first
            <code>tarn serve</code>
            printed a password for the login
            <code>admin</code>
            . To set another, run:
          </p>
          <pre>./tarn run --home DIR -c "ALTER LOGIN admin WITH PASSWORD = '…'"</pre>
        </details>
      </form>
    </main>
  `;
}
