const WHOLE = new Intl.NumberFormat();
const SHORT = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const STEPS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

export const number = (value) => WHOLE.format(value);

export const counted = (count, noun) => `${number(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1).toLowerCase();

export function duration(milliseconds) {
  if (milliseconds < 0.01) return "<0.01 ms";
  if (milliseconds < 999.5) return `${SHORT.format(Number(milliseconds).toFixed(2))} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const [minutes, seconds] = [Math.floor(milliseconds / 60_000), Math.floor(milliseconds / 1000) % 60];
  return minutes < 60 ? `${minutes} min ${seconds} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function size(bytes) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log10(bytes) / 3)));
  return `${SHORT.format(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** Takes a time of Tarn's own views, which is in UTC. */
export const millisOf = (text) => Date.parse(`${text.replace(" ", "T")}Z`);

export const moment = (millis) => MOMENT.format(millis);

export function relative(millis) {
  const ahead = millis - Date.now();
  const [unit, length] = STEPS.find(([, length]) => Math.abs(ahead) >= length) ?? [];
  if (unit) return RELATIVE.format(Math.round(ahead / length), unit);
  return ahead > 1000 ? "within a minute" : "just now";
}

/** SQL on one line, without the comments and declarations that lead it. */
export const gist = (sql) => (sql.replace(/^(\s*(--.*|DECLARE .*;)\n)+/i, "").trim() || sql).replace(/\s+/g, " ");
