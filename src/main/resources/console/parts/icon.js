import { html } from "../core/html.js";

const FRAME = "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1z";
const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  alert: `${RING}M8 5v3.5M8 11v.01`,
  chart: "M3 13V8M8 13V3M13 13V6",
  check: "M3 8.5 6.5 12 13 4.5",
  chevron: "m6 4 4 4-4 4",
  clock: `${RING}M8 5v3l2 1.5`,
  close: "m4 4 8 8M12 4l-8 8",
  code: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  column: "M6 3.5h4v9H6z",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  database: "M3 4c0-2.3 10-2.3 10 0s-10 2.3-10 0v8c0 2.3 10 2.3 10 0V4M3 8c0 2.3 10 2.3 10 0",
  download: "M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10",
  external: "M13.5 9v4.5h-11v-11H7M2.5 9H7v4.5M10 2.5h3.5V6M13.5 2.5l-4 4",
  fields: "M6 2.5C3 2.5 5.5 8 2.5 8c3 0 .5 5.5 3.5 5.5M10 2.5c3 0 .5 5.5 3.5 5.5-3 0-.5 5.5-3.5 5.5",
  file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  folder: "M2 3.5h4.5L8 5.5h6V13H2z",
  function: "M11.5 2.5C7 2 9 14 4.5 13.5M5.5 7H11",
  gauge: "M3.5 13a6 6 0 1 1 9 0M8 9l2.5-3",
  graph: "M1.5 6.5h4v3h-4zM10.5 2h4v3h-4zM10.5 11h4v3h-4zM5.5 8H8M10.5 3.5H8v9h2.5",
  history: "M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.5M2.5 2.5v3h3M8 5.5V8l2 1.5",
  key: "M5.3 7.7a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM7.5 8.5l6-6M11.5 4.5l2 2",
  lake: "M2 8l3.5-5L8 6.5l2-2L14 8zM3.5 11h9M6 13.5h4",
  leave: "M6.5 2.5H3v11h3.5M6.5 8H14M11 5l3 3-3 3",
  moon: "M13.5 9.5A5.7 5.7 0 1 1 6.5 2.5a4.6 4.6 0 0 0 7 7z",
  package: "M8 2l5.5 2.8v6.4L8 14l-5.5-2.8V4.8zM2.5 4.8 8 7.6l5.5-2.8M8 7.6V14",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M4.5 3v10l8-5z",
  plus: "M8 3v10M3 8h10",
  procedure: `${FRAME}M5.5 6l2 2-2 2M9 10h1.5`,
  refresh: "M13.5 8a5.5 5.5 0 1 1-1.7-4l1.7 1.5M13.5 2.5v3h-3",
  schema: "M8 2.5 14 5.5 8 8.5 2 5.5zM2 9.5l6 3.5 6-3.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  stop: "M4 4h8v8H4z",
  table: `${FRAME}M2.5 6.5h11M6.5 6.5v7`,
  view: "M1.5 8C4.5 2.5 11.5 2.5 14.5 8c-3 5.5-10 5.5-13 0zM8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4z",
};

export const Icon = ({ name, ...place }) => html`
  <svg class="icon icon-${name}" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true" ...${place}>
    <path d=${PATHS[name]} />
  </svg>
`;

/** A button with an icon. With no children, its title names it. */
export const Button = ({ icon, kind = "plain", children, ...rest }) => html`
  <button
    type="button"
    class="button ${children ? kind : "bare"}"
    aria-label=${children ? null : rest.title}
    ...${rest}
  >
    ${
      icon &&
      html`
        <${Icon} name=${icon} />
      `
    }${children}
  </button>
`;
