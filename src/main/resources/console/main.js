import { render } from "preact";
import { html } from "./core/html.js";
import { App } from "./shell/app.js";

render(
  html`
    <${App} />
  `,
  document.getElementById("console"),
);
