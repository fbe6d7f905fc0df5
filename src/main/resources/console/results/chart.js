import { useMemo, useRef, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { useSize } from "../core/state.js";
import { number } from "../core/words.js";
import { Empty } from "../parts/notices.js";
import { Choice } from "../parts/page.js";
import { firstChoice, numericColumns, seriesOf, ticksOver } from "./series.js";

const MARGIN = { top: 14, right: 40, bottom: 30, left: 64 };
const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 4 });
const SHAPES = [
  ["bar", "Bars"],
  ["line", "Lines"],
];

/** Where values lie in a plot of this size. */
function scalesOf({ points, names }, shape, { width, height }) {
  const ticks = ticksOver(points.flatMap((point) => names.map((name) => point.values.get(name) ?? 0)));
  const [across, up] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  const padding = shape === "bar" || points.length === 1 ? 0.5 : 0;
  const [first, last] = [points[0].position - padding, points.at(-1).position + padding];
  return {
    ticks,
    band: across / points.length,
    x: (point) => MARGIN.left + (across * (point.position - first)) / (last - first || 1),
    y: (value) => MARGIN.top + (up * (ticks.at(-1) - value)) / (ticks.at(-1) - ticks[0]),
  };
}

function Marks({ series: { points, names }, shape, scales: { x, y, band } }) {
  const bar = Math.min(56, (band * 0.72) / names.length);
  return names.map((name, place) => {
    const own = points.filter((point) => point.values.has(name));
    const top = (point) => y(point.values.get(name));
    return html`
      <g class="series series-${place}">
        ${
          shape === "line" &&
          html`
            <polyline points=${own.map((point) => `${x(point)},${top(point)}`).join(" ")} />
          `
        }
        ${
          shape === "line" &&
          own.length <= 40 &&
          own.map(
            (point) => html`
              <circle cx=${x(point)} cy=${top(point)} r="3" />
            `,
          )
        }
        ${
          shape === "bar" &&
          own.map(
            (point) => html`
              <rect
                x=${x(point) + bar * (place - names.length / 2)}
                y=${Math.min(y(0), top(point))}
                width=${Math.max(1, bar - 2)}
                height=${Math.abs(y(0) - top(point))}
                rx="2"
              />
            `,
          )
        }
      </g>
    `;
  });
}

/** As many labels as there is room for. */
function spaced(points, x) {
  const room = 7 * Math.min(20, Math.max(...points.map((point) => point.label.length))) + 16;
  return points.reduce(
    (kept, point) => (kept.length && x(point) - x(kept.at(-1)) < room ? kept : [...kept, point]),
    [],
  );
}

function Plot({ series, shape, size, measure }) {
  const [pointed, setPointed] = useState(null);
  const scales = useMemo(() => scalesOf(series, shape, size), [series, size]);
  const { x, y, ticks } = scales;
  const nearest = (offset) =>
    series.points.reduce((best, point) => (Math.abs(x(point) - offset) < Math.abs(x(best) - offset) ? point : best));
  const shown = series.points.includes(pointed) && pointed;
  return html`
    <svg
      role="img"
      aria-label="A chart of ${measure}"
      ...${size}
      onMouseMove=${(event) => setPointed(nearest(event.offsetX))}
      onMouseLeave=${() => setPointed(null)}
    >
      ${ticks.map(
        (tick) => html`
          <line class="rule" x1=${MARGIN.left} x2=${size.width - MARGIN.right} y1=${y(tick)} y2=${y(tick)} />
          <text x=${MARGIN.left - 10} y=${y(tick) + 4} text-anchor="end">${COMPACT.format(tick)}</text>
        `,
      )}
      ${spaced(series.points, x).map(
        (point) => html`
          <text x=${x(point)} y=${size.height - 10} text-anchor="middle">${point.label.slice(0, 20)}</text>
        `,
      )}
      ${
        shown &&
        html`
          <line class="pointer" x1=${x(shown)} x2=${x(shown)} y1=${MARGIN.top} y2=${size.height - MARGIN.bottom} />
        `
      }
      <${Marks} series=${series} shape=${shape} scales=${scales} />
    </svg>
    ${
      shown &&
      html`
        <div
          class="chart-tip"
          style=${x(shown) < size.width / 2 ? { left: x(shown) + 12 } : { right: size.width - x(shown) + 12 }}
        >
          <b>${shown.label}</b>
          ${series.names.map(
            (name, place) =>
              shown.values.has(name) &&
              html`
                <p>
                  <span class="swatch series-${place}" />
                  ${name || measure}
                  <b>${number(shown.values.get(name))}</b>
                </p>
              `,
          )}
        </div>
      `
    }
  `;
}

function Drawing({ result }) {
  const holder = useRef();
  const size = useSize(holder);
  const [choice, setChoice] = useState(() => firstChoice(result));
  const series = useMemo(() => seriesOf(result, choice), [choice, result.rows.length]);
  const columns = [...result.columns.entries()].map(([place, name]) => [place, name || `Column ${place + 1}`]);
  const picker = (member, label, options) => html`
    <label>
      ${label}
      <${Choice}
        label=${label}
        value=${choice[member]}
        options=${options}
        onChoose=${(value) => setChoice({ ...choice, [member]: member === "shape" ? value : Number(value) })}
      />
    </label>
  `;
  return html`
    <div class="chart">
      <div class="chart-choices">
        ${picker(
          "y",
          "Show",
          numericColumns(result).map((place) => columns[place]),
        )}
        ${picker("x", "by", columns)} ${picker("split", "split by", [[-1, "nothing"], ...columns])}
        ${picker("shape", "as", SHAPES)}
        <span class="faint">${series.notes.join(" ")}</span>
        <span class="legend">
          ${
            choice.split >= 0 &&
            series.names.map(
              (name, place) => html`
                <span>
                  <span class="swatch series-${place}" />
                  ${name}
                </span>
              `,
            )
          }
        </span>
      </div>
      <div class="chart-plot" ref=${holder}>
        ${
          size.height > 60 &&
          series.points.length > 0 &&
          html`
            <${Plot} series=${series} shape=${choice.shape} size=${size} measure=${result.columns[choice.y]} />
          `
        }
      </div>
    </div>
  `;
}

export const canDraw = (result) => numericColumns(result).length > 0 && result.rows.length > 0;

export const Chart = ({ result }) =>
  canDraw(result)
    ? html`
        <${Drawing} result=${result} />
      `
    : html`
        <${Empty} icon="chart" title="Nothing to draw">
          <p>
            A chart needs rows with a number. Add one, such as
            <code>COUNT(*)</code>
            .
          </p>
        <//>
      `;
