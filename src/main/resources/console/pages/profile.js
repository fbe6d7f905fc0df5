import { useMemo } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { counted, duration, number, size } from "../core/words.js";
import { colouredLines } from "../editor/code.js";
import { Icon } from "../parts/icon.js";

const MOST_TEXTS = 100;
const MOST_LINES = 5000;
const ICONS = { REQUEST: "code", ROUTINE: "procedure", DYNAMIC: "fields" };

const ownTime = (text) => text.lines.reduce((total, line) => total + line.ownMs, 0);

/** The batches of a script stand in one text again, each on its own lines. */
function joined(batches) {
  const lines = [];
  for (const { firstLine, text } of batches) {
    text.split("\n").forEach((line, place) => {
      const before = lines[firstLine - 1 + place] ?? "";
      lines[firstLine - 1 + place] = before + line.slice(before.length);
    });
  }
  return {
    ...batches[0],
    firstLine: 1,
    text: Array.from(lines).join("\n"),
    lines: batches.flatMap((batch) => batch.lines),
  };
}

/** Several statements may share a line. */
function byLine(lines) {
  const add = (one, other) =>
    Object.fromEntries(
      Object.keys(one).map((key) => [key, (key === "executions" ? Math.max : (a, b) => a + b)(one[key], other[key])]),
    );
  return new Map([...Map.groupBy(lines, ({ line }) => line)].map(([line, parts]) => [line, parts.reduce(add)]));
}

function Line({ place, code, took, longest, isWrong }) {
  return html`
    <tr class=${classes({ ran: took, wrong: isWrong, hottest: took?.ownMs === longest })}>
      <td class="heat" title=${took && `${duration(took.totalMs)} with what it called`}>
        ${
          took &&
          html`
            <span class="heat-bar" style=${{ width: `${Math.min(1, took.ownMs / longest) * 100}%` }} />
            <span>${duration(took.ownMs)}</span>
          `
        }
      </td>
      <td>${took && duration(took.totalMs)}</td>
      <td>${took && number(took.executions)}</td>
      <td>${took?.rows > 0 && number(took.rows)}</td>
      <td>${took?.bytes > 0 && size(took.bytes)}</td>
      <td class="line-number">${place}</td>
      <td class="source">${code}</td>
    </tr>
  `;
}

function Text({ text, call, longest, whole }) {
  const lines = useMemo(() => colouredLines(text.text.trimEnd(), text.dialect), [text]);
  const measured = byLine(text.lines);
  const places = call?.error?.position ? [call.error.position, ...call.error.stack] : [];
  const isWrong = (place) =>
    text.kind !== "DYNAMIC" && places.some(({ source, line }) => source === text.name && line === place);
  const start = Math.max(
    0,
    lines.findIndex((line) => line.length),
  );
  return html`
    <tbody>
      <tr>
        <th colspan="7" scope="rowgroup">
          <${Icon} name=${ICONS[text.kind]} />
          ${{ REQUEST: "The call", ROUTINE: text.name, DYNAMIC: "Dynamic SQL" }[text.kind]}
          <span class="faint">${duration(ownTime(text))} · ${Math.round((100 * ownTime(text)) / whole)}%</span>
        </th>
      </tr>
      ${lines.map((code, index) => {
        const place = text.firstLine + index;
        const isShown = index >= start && (index < MOST_LINES || measured.has(place));
        return (
          isShown &&
          html`
            <${Line}
              place=${place}
              code=${code}
              took=${measured.get(place)}
              longest=${longest}
              isWrong=${isWrong(place)}
            />
          `
        );
      })}
    </tbody>
  `;
}

/** All the code that a call reached, with what each line took. */
export function Profile({ texts, call }) {
  const all = useMemo(() => {
    const batches = texts.filter(({ kind, name }) => kind === "REQUEST" && name === "query");
    return [...(batches.length ? [joined(batches)] : []), ...texts.filter((text) => !batches.includes(text))];
  }, [texts]);
  const slowest = new Set(all.toSorted((one, other) => ownTime(other) - ownTime(one)).slice(0, MOST_TEXTS));
  const longest = all.flatMap((text) => text.lines).reduce((most, line) => Math.max(most, line.ownMs), 0.001);
  const whole = all.reduce((total, text) => total + ownTime(text), 0) || 1;
  return html`
    <div class="scroller" tabindex="0">
      <table class="profile" aria-label="Profile">
        <thead>
          <tr>
            <th title="Without what the line called">Own time</th>
            <th title="With what the line called">Total</th>
            <th>Runs</th>
            <th>Rows</th>
            <th title="The size of the lake's files that it opened">Read</th>
            <th colspan="2"></th>
          </tr>
        </thead>
        ${all
          .filter((text) => slowest.has(text))
          .map(
            (text) => html`
              <${Text} ...${{ text, call, longest, whole }} />
            `,
          )}
      </table>
      ${
        all.length > MOST_TEXTS &&
        html`
          <p class="footnote">${counted(all.length - MOST_TEXTS, "faster text")} not shown</p>
        `
      }
    </div>
  `;
}
