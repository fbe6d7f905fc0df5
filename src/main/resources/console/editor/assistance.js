import { autocompletion } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { linter } from "@codemirror/lint";
import { post } from "../core/api.js";

const WORD = /[\p{L}\p{N}_#@$]*/u;
const TOKEN = /^([\p{L}\p{N}_#@$.]+|'[^']*'?|\[[^\]]*\]|"[^"]*"|\S)/u;

/** The offset of a line and a column, which count from 1. */
export function offsetOf(document, { line, column }) {
  const { from, to } = document.line(Math.max(1, Math.min(line, document.lines)));
  return Math.min(from + column - 1, to);
}

/** The server ranks the names, so the editor keeps their order. */
async function complete(context, sheet) {
  const word = context.matchBefore(WORD);
  const followsDot = context.state.sliceDoc(word.from - 1, word.from) === ".";
  const isText = /string|comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (isText || !(context.explicit || followsDot || /^\D/.test(word.text))) return null;
  const { dialect, database } = sheet;
  const asked = { sql: context.state.doc.toString(), cursor: context.pos, dialect, database };
  const { completions } = await post("completions", asked).catch(() => ({ completions: [] }));
  const options = completions.map(({ text, kind }) => ({ label: text, type: kind, detail: kind }));
  const isFinished =
    !context.explicit && completions.some(({ text }) => text.toLowerCase() === word.text.toLowerCase());
  const getMatch = ({ label }) => (/^["[`]/.test(label) ? [1, word.text.length + 1] : [0, word.text.length]);
  return isFinished ? null : { from: word.from, options, filter: false, getMatch };
}

function diagnostic(document, { certain, error }) {
  const place = [error.position, ...error.stack].find((each) => each?.source === "query") ?? { line: 1, column: 1 };
  const from = offsetOf(document, place);
  const token = TOKEN.exec(document.sliceString(from, document.lineAt(from).to));
  // What is missing at the end is shown on the last word before it.
  const before = document.sliceString(0, from).trimEnd();
  return {
    from: token ? from : Math.max(0, before.slice(-80).search(/\S+$/)) + Math.max(0, before.length - 80),
    to: token ? from + token[0].length : before.length,
    severity: certain ? "error" : "warning",
    message: [error.message, error.hint].filter(Boolean).join("\n"),
  };
}

async function check(view, sheet) {
  const document = view.state.doc;
  const asked = { sql: document.toString(), dialect: sheet.dialect, database: sheet.database };
  const { problems } = await post("check", asked).catch(() => ({ problems: [] }));
  // The check cannot see what an open transaction has made.
  return problems
    .filter(({ certain }) => certain || !sheet.inTransaction)
    .map((problem) => diagnostic(document, problem));
}

/** Completion and checking, for the text of a sheet. If the server cannot be reached, running says so. */
export const assistance = (sheet) => [
  autocompletion({ override: [(context) => complete(context, sheet)], activateOnTypingDelay: 60 }),
  linter((view) => check(view, sheet), {
    delay: 450,
    needsRefresh: (update) => update.transactions.some((each) => each.reconfigured),
  }),
];
