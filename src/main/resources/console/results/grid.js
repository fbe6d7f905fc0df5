import { useMemo, useRef, useState } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { useSize } from "../core/state.js";
import { number } from "../core/words.js";
import { drag } from "../parts/divider.js";
import { CellDialog } from "./cell.js";
import { sortedRows, widthsOf } from "./columns.js";

const ROW_HEIGHT = 28;
const HEAD_HEIGHT = 44;
const SPARE_ROWS = 8;
const LONGEST_CELL = 300;

const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
const within = (value, most) => Math.max(0, Math.min(most, value));

/** Where a key leads from a cell. */
function target(event, { row, column }, pageRows) {
  const far = event.ctrlKey || event.metaKey;
  return {
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowDown: { row: far ? Infinity : row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - pageRows, column },
    PageDown: { row: row + pageRows, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  }[event.key];
}

function Head({ result, column, sort, style, onSort, onResize }) {
  const order = sort?.column === column ? (sort.isDescending ? "descending" : "ascending") : null;
  const name = result.columns[column];
  const resize = (event) => drag(event, ({ x }) => onResize(Math.max(48, style.width + x)));
  return html`
    <div
      role="columnheader"
      class="kind-${result.kinds[column]}"
      aria-sort=${order}
      aria-colindex=${column + 1}
      style=${style}
    >
      <button tabindex="-1" title="Sort by ${name}" onClick=${onSort}>
        <b>${name || "(no name)"}</b>
        <small>${result.types[column]}</small>
      </button>
      <span class="resizer" onPointerDown=${resize} />
    </div>
  `;
}

/** A result set, of which only the cells in view are drawn. */
export function Grid({ result }) {
  const scroller = useRef();
  const size = useSize(scroller);
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const [sort, setSort] = useState(null);
  const [resized, setResized] = useState({});
  const [chosen, setChosen] = useState({ row: 0, column: 0 });
  const [isOpen, setOpen] = useState(false);
  const rows = useMemo(() => sortedRows(result, sort), [result, result.rows.length, sort]);
  const natural = useMemo(() => widthsOf(result), [result, Math.min(result.rows.length, 200), result.total]);

  const gutter = 24 + 7 * number(rows.length).length;
  const lefts = [gutter];
  natural.forEach((width, column) => lefts.push(lefts[column] + (resized[column] ?? width)));
  const placeOf = (column) => ({ left: lefts[column], width: lefts[column + 1] - lefts[column] });
  const columns = range(0, natural.length).filter(
    (column) => lefts[column + 1] > scroll.left - 200 && lefts[column] < scroll.left + size.width + 200,
  );
  const pageRows = Math.floor((size.height - HEAD_HEIGHT) / ROW_HEIGHT);
  const first = Math.floor(scroll.top / ROW_HEIGHT);
  const chosenValue = rows[chosen.row]?.[chosen.column];

  function choose(wanted) {
    const [row, column] = [within(wanted.row, rows.length - 1), within(wanted.column, natural.length - 1)];
    const view = scroller.current;
    view.scrollTop = Math.min(
      row * ROW_HEIGHT,
      Math.max(view.scrollTop, (row + 1) * ROW_HEIGHT + HEAD_HEIGHT - size.height),
    );
    view.scrollLeft = Math.min(lefts[column] - gutter, Math.max(view.scrollLeft, lefts[column + 1] - size.width));
    setChosen({ row, column });
  }

  const sortBy = (column) =>
    setSort(sort?.column !== column ? { column } : sort.isDescending ? null : { column, isDescending: true });

  function press(event) {
    const wanted = target(event, chosen, pageRows);
    const isPlain = !event.ctrlKey && !event.metaKey;
    if (wanted) choose(wanted);
    else if (isPlain && event.key === "Enter" && rows.length) setOpen(true);
    else if (isPlain && event.key === "s") sortBy(chosen.column);
    else if (!isPlain && event.key === "c") navigator.clipboard.writeText(chosenValue ?? "");
    else return;
    event.preventDefault();
  }

  function cell(row, column) {
    const value = rows[row][column];
    const isChosen = row === chosen.row && column === chosen.column;
    return html`
      <div
        key=${column}
        role="gridcell"
        id=${isChosen ? "chosen-cell" : null}
        class="kind-${result.kinds[column]} ${classes({ null: value === null })}"
        aria-selected=${isChosen}
        aria-colindex=${column + 1}
        style=${placeOf(column)}
        onMouseDown=${() => setChosen({ row, column })}
        onDblClick=${() => setOpen(true)}
      >
        ${value?.slice(0, LONGEST_CELL) ?? "NULL"}
      </div>
    `;
  }

  return html`
    <div
      class="grid"
      ref=${scroller}
      role="grid"
      tabindex="0"
      aria-label="Rows"
      aria-rowcount=${rows.length + 1}
      aria-colcount=${natural.length}
      aria-activedescendant="chosen-cell"
      onKeyDown=${press}
      onScroll=${({ target }) => setScroll({ left: target.scrollLeft, top: target.scrollTop })}
    >
      <div style=${{ width: lefts.at(-1), minWidth: "100%", height: HEAD_HEIGHT + rows.length * ROW_HEIGHT }}>
        <div role="row" class="grid-head" aria-rowindex="1" style=${{ height: HEAD_HEIGHT }}>
          <span class="gutter" style=${{ width: gutter }} />
          ${columns.map(
            (column) => html`
              <${Head}
                key=${column}
                ...${{ result, column, sort }}
                style=${placeOf(column)}
                onSort=${() => sortBy(column)}
                onResize=${(width) => setResized({ ...resized, [column]: width })}
              />
            `,
          )}
        </div>
        ${range(Math.max(0, first - SPARE_ROWS), Math.min(rows.length, first + pageRows + SPARE_ROWS)).map(
          (row) => html`
            <div
              key=${row}
              role="row"
              aria-rowindex=${row + 2}
              style=${{ top: HEAD_HEIGHT + row * ROW_HEIGHT, height: ROW_HEIGHT }}
            >
              <span class="gutter" style=${{ width: gutter }}>${number(row + 1)}</span>
              ${columns.map((column) => cell(row, column))}
            </div>
          `,
        )}
      </div>
      ${
        result.total === 0 &&
        html`
          <p class="grid-none">The query gave no rows.</p>
        `
      }
    </div>
    ${
      isOpen &&
      html`
        <${CellDialog} result=${result} column=${chosen.column} value=${chosenValue} onClose=${() => setOpen(false)} />
      `
    }
  `;
}
