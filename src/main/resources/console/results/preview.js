import { resultOf } from "../core/api.js";
import { html } from "../core/html.js";
import { useLoaded } from "../core/state.js";
import { counted } from "../core/words.js";
import { Loaded } from "../parts/notices.js";
import { Grid } from "./grid.js";

export const PREVIEW_ROWS = 1000;

/** The rows of a query that gives at most PREVIEW_ROWS. */
export function Preview({ order }) {
  // An error's place is in SQL that the user has not seen.
  const withoutPlace = (error) => Promise.reject(Object.assign(error, { position: null, stack: [] }));
  const loaded = useLoaded(() => resultOf(order).catch(withoutPlace), [order.sql]);
  return html`
    <${Loaded} from=${loaded}>
      ${(result) => html`
        <${Grid} key=${result} result=${{ ...result, total: result.rows.length }} />
        <p class="footnote">
          ${result.rows.length === PREVIEW_ROWS && "The first "}${counted(result.rows.length, "row")}
        </p>
      `}
    <//>
  `;
}
