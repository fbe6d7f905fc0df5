import { millisOf } from "../core/words.js";

export const MOST_SERIES = 6;
const MOST_BARS = 60;
const MOST_POINTS = 2000;

export const numericColumns = ({ kinds }) => [...kinds.keys()].filter((column) => kinds[column] === "number");

/** What is likeliest to be wanted: the last number by the first date or name. Without a split, it is -1. */
export function firstChoice(result) {
  const labels = [...result.kinds.keys()].filter((column) => result.kinds[column] !== "number");
  const x = labels.find((column) => result.kinds[column] === "date") ?? labels[0] ?? 0;
  const distinct = (column) => new Set(result.rows.map((row) => row[column])).size;
  const repeats = distinct(x) < result.rows.length;
  const split = (repeats ? labels.find((column) => column !== x && distinct(column) <= MOST_SERIES) : null) ?? -1;
  const shape = result.kinds[x] !== "text" && distinct(x) > 12 ? "line" : "bar";
  return { x, y: numericColumns(result).at(-1), split, shape };
}

function positionOf(label, kind) {
  if (kind === "number") return Number(label);
  return kind === "date"
    ? /^[\d-]+$|[+-]\d\d:\d\d$/.test(label)
      ? Date.parse(label.replace(" ", "T"))
      : millisOf(label)
    : NaN;
}

/** Sums y for each x and series, and notes whatever is left out. */
export function seriesOf({ rows, kinds }, { x, y, split, shape }) {
  const sums = new Map();
  const names = new Set();
  let isSummed = false;
  for (const row of rows.filter((row) => row[y] !== null && Number.isFinite(Number(row[y])))) {
    const [label, name] = [row[x] ?? "NULL", split < 0 ? "" : (row[split] ?? "NULL")];
    const values = sums.get(label) ?? sums.set(label, new Map()).get(label);
    isSummed ||= values.has(name);
    values.set(name, (values.get(name) ?? 0) + Number(row[y]));
    names.add(name);
  }
  const all = [...sums].map(([label, values]) => ({ label, values, position: positionOf(label, kinds[x]) }));
  const isOrdered = shape === "line" && all.every((point) => Number.isFinite(point.position));
  if (isOrdered) all.sort((one, other) => one.position - other.position);
  else all.forEach((point, place) => (point.position = place));
  const stride = Math.ceil(all.length / MOST_POINTS);
  const points = shape === "bar" ? all.slice(0, MOST_BARS) : all.filter((_, place) => place % stride === 0);
  const notes = [
    isSummed && "Rows with the same label are added up.",
    points.length < all.length &&
      (shape === "bar" ? `The first ${MOST_BARS} labels are shown.` : `One point in ${stride} is shown.`),
    names.size > MOST_SERIES && `The first ${MOST_SERIES} series are shown.`,
  ];
  return { points, names: [...names].slice(0, MOST_SERIES), notes: notes.filter(Boolean) };
}

/** Round values that span the given ones and zero. */
export function ticksOver(values) {
  const [least, most] = values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [0, 0]);
  const rough = (most - least || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(1, Math.ceil(most / step) - first) + 1 }, (_, place) => (first + place) * step);
}
