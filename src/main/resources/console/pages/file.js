import { useState } from "preact/hooks";
import { DIALECTS } from "../core/dialects.js";
import { html } from "../core/html.js";
import { sheets } from "../core/sheets.js";
import { Button } from "../parts/icon.js";
import { Choice, Heading } from "../parts/page.js";
import { Preview, PREVIEW_ROWS } from "../results/preview.js";

const DELIMITED = "FORMAT = 'CSV', PARSER_VERSION = '2.0', HEADER_ROW = TRUE";

/** By the end of a file's name: its title, and how OPENROWSET reads it. Any other file is read as lines. */
const FORMATS = [
  [/\.(parquet|parq)$/i, "Parquet", "FORMAT = 'PARQUET'"],
  [/\.csv(\.gz)?$/i, "Comma-separated", DELIMITED],
  [/\.ssv(\.gz)?$/i, "Semicolon-separated", `${DELIMITED}, FIELDTERMINATOR = ';'`],
  [/\.psv(\.gz)?$/i, "Pipe-separated", `${DELIMITED}, FIELDTERMINATOR = '|'`],
  [/\.tsv(\.gz)?$/i, "Tab-separated", `${DELIMITED}, FIELDTERMINATOR = '\\t'`],
  [/$/, "Lines of text", "FORMAT = 'CSV', FIELDTERMINATOR = '0x0b', FIELDQUOTE = '0x0b'", " WITH (line nvarchar(max))"],
];

export function FilePage({ parts: [database, source, path] }) {
  const { string, firstRows } = DIALECTS.tsql;
  const [chosen, setChosen] = useState(FORMATS.findIndex(([pattern]) => pattern.test(path)));
  const [, , format, columns = ""] = FORMATS[chosen];
  const options = [`BULK ${string(path)}`, source && `DATA_SOURCE = ${string(source)}`, format].filter(Boolean);
  const rowset = `OPENROWSET(\n  ${options.join(",\n  ")}\n)${columns} AS f`;
  const order = (count) => ({ database, dialect: "tsql", sql: firstRows("*", rowset, count) });
  const start = path.lastIndexOf("/") + 1;
  function query() {
    const sheet = sheets.open({ name: path.slice(start), ...order(100) });
    sheet.execute(sheet.sql);
  }
  return html`
    <${Heading}
      icon="file"
      title=${path.slice(start)}
      facts=${[[source, path.slice(0, start)].filter(Boolean).join("/")]}
    >
      <${Choice}
        label="Read as"
        value=${chosen}
        options=${FORMATS.map(([, title], place) => [place, title])}
        onChoose=${(value) => setChosen(Number(value))}
      />
      <${Button} kind="primary" icon="code" onClick=${query}>Query<//>
    <//>
    <${Preview} key=${chosen} order=${order(PREVIEW_ROWS)} />
  `;
}
