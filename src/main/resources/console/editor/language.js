import { StreamLanguage } from "@codemirror/language";
import { tagHighlighter, tags } from "@lezer/highlight";
import { user } from "../core/api.js";

const words = (text) => new Set(text.split(/\s+/));

/** Words that have a meaning in some places, though no dialect keeps them from being names. */
const LOOSE_KEYWORDS =
  words(`AFTER APPLY BEGIN BODY BULK BY CALL CATCH COMMIT CONSTANT COPY CREATE CURSOR DECLARE DELETE DROP
  ELSIF EXCEPTION EXECUTE EXISTS EXIT EXPLAIN EXTERNAL FOREACH FUNCTION IF IMMEDIATE INOUT INSERT LANGUAGE LOOP MATCHED
  MATERIALIZED MERGE NOCOUNT NOTICE OPENROWSET OUT OUTPUT OVER PACKAGE PARTITION PERFORM PRINT PROCEDURE RAISE REFRESH
  REPLACE RETURN RETURNS ROLLBACK ROWS SCHEDULE SCHEMA SET THROW TRY UPDATE USING VALUES VIEW WHILE GO`);

const TYPES =
  words(`BIGINT BINARY BIT BOOLEAN BYTEA CHAR CLOB DATE DATETIME DATETIME2 DATETIMEOFFSET DECIMAL DOUBLE FLOAT INT
  INTEGER INTERVAL JSON JSONB MONEY NCHAR NUMBER NUMERIC NVARCHAR PLS_INTEGER REAL SMALLINT STRING TEXT TIME TIMESTAMP
  TIMESTAMPTZ TINYINT UNIQUEIDENTIFIER UUID VARBINARY VARCHAR VARCHAR2`);

const PAIRS = { "[": "]", "(": ")", "{": "}", "<": ">" };

/** What each dialect encloses: a pattern for the start, and from its match the end and the kind of token. */
const COMMENT = [/^\/\*/, () => ({ end: "*/", kind: "comment" })];
const STRING = [/^n?'/i, () => ({ end: "'", kind: "string" })];
const DOUBLE_QUOTED = [/^"/, () => ({ end: '"', kind: "name" })];
const ENCLOSURES = {
  tsql: [COMMENT, STRING, DOUBLE_QUOTED, [/^\[/, () => ({ end: "]", kind: "name" })]],
  postgres: [COMMENT, STRING, DOUBLE_QUOTED, [/^e'/i, () => ({ end: "'", kind: "string", escapes: true })]],
  plsql: [
    COMMENT,
    [/^n?q'(.)/i, ([, open]) => ({ end: `${PAIRS[open] ?? open}'`, kind: "string" })],
    STRING,
    DOUBLE_QUOTED,
  ],
  lpsql: [
    COMMENT,
    [/^['"]/, ([end]) => ({ end, kind: "string", escapes: true })],
    [/^`/, () => ({ end: "`", kind: "name" })],
  ],
};

function enclosed(stream, state) {
  const { end, kind, escapes } = state.inside;
  while (state.inside && !stream.eol()) {
    if (stream.match(end)) state.inside = end.length === 1 && stream.match(end) ? state.inside : null;
    else if (stream.next() === "\\" && escapes) stream.next();
  }
  return kind;
}

function kindOfWord(word, stream, keywords) {
  const isCalled = stream.peek() === "(";
  if (stream.string[stream.start - 1] === ".") return isCalled ? "variableName.function" : "name";
  if (["NULL", "TRUE", "FALSE"].includes(word)) return "number";
  if (TYPES.has(word)) return "typeName";
  if (keywords.has(word) || LOOSE_KEYWORDS.has(word)) return "keyword";
  return isCalled ? "variableName.function" : "name";
}

/** What stands between dollar quotes is nearly always code, so it is coloured as code. */
function token(stream, state, dialect, keywords) {
  if (state.inside) return enclosed(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^--.*/)) return "comment";
  for (const [start, describe] of ENCLOSURES[dialect]) {
    const found = stream.match(start);
    if (found) {
      state.inside = describe(found);
      return enclosed(stream, state);
    }
  }
  if (stream.match(/^\$\w*\$/)) return "comment";
  if (stream.match(/^(0x[\da-f]*|\d+(\.\d+)?(e[-+]?\d+)?)/i)) return "number";
  if (stream.match("::")) return "operator";
  if (stream.match(/^(@@?|[:$])[\p{L}\p{N}_]+/u)) return "variableName.special";
  if (stream.match(/^[\p{L}_#][\p{L}\p{N}_#$]*/u)) return kindOfWord(stream.current().toUpperCase(), stream, keywords);
  return /[-+*/%<>=!|&^~]/.test(stream.next()) ? "operator" : null;
}

const languages = new Map();

export function languageOf(dialect) {
  if (!languages.has(dialect)) {
    const keywords = new Set(user.value.keywords[dialect]);
    const language = StreamLanguage.define({
      name: dialect,
      startState: () => ({ inside: null }),
      token: (stream, state) => token(stream, state, dialect, keywords),
      languageData: { commentTokens: { line: "--", block: { open: "/*", close: "*/" } } },
    });
    languages.set(dialect, language);
  }
  return languages.get(dialect);
}

export const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "sql-keyword" },
  { tag: tags.typeName, class: "sql-type" },
  { tag: tags.string, class: "sql-string" },
  { tag: tags.number, class: "sql-number" },
  { tag: tags.comment, class: "sql-comment" },
  { tag: tags.operator, class: "sql-operator" },
  { tag: tags.special(tags.variableName), class: "sql-variable" },
  { tag: tags.function(tags.variableName), class: "sql-function" },
]);
