package io.tarn.ir.error;

/** What an error or a notice may tell besides its text and hint. */
public enum Diagnostic {
  DETAIL,
  /** The statements and routines that were running, innermost first, one on each line. */
  CONTEXT,
  SCHEMA,
  TABLE,
  COLUMN,
  DATA_TYPE,
  CONSTRAINT
}
