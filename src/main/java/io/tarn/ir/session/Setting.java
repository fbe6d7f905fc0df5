package io.tarn.ir.session;

import io.tarn.ir.schema.EngineChoice;
import java.util.Map;

/** The options that change what statements do. A value is of its initial value's class. */
public enum Setting {
  /** Row counts are not reported. */
  NO_COUNT(false),
  /** Any run-time error ends the request and rolls back. */
  ABORT_ON_ERROR(false),
  /** A statement that reads or writes a table opens a transaction. */
  IMPLICIT_TRANSACTIONS(false),
  /** COMMIT and ROLLBACK close the cursors that are open. */
  CLOSES_CURSORS(false),
  /** When off, {@code = NULL} means IS NULL. */
  ANSI_NULLS(true),
  /** When off, text that is too long for a column is cut. */
  ANSI_WARNINGS(true),
  /** When this and ANSI_WARNINGS are off, a division by zero or an overflow gives NULL. */
  ARITHMETIC_ABORTS(true),
  CONCAT_NULL_YIELDS_NULL(true),
  /** When off, new columns would drop the blanks or zeros that end their values. */
  ANSI_PADDING(true),
  /** A transaction locks the tables that it reads, as well as those that it changes. */
  LOCKS_READS(false),
  /** When off, double quotes enclose text. */
  QUOTED_IDENTIFIER(true),
  /** Statements are skipped, until one turns this off. */
  NO_EXECUTION(false),
  /** Queries give their columns and no rows, nothing is changed, and every branch is taken once. */
  DESCRIBES_ONLY(false),
  /** Batches are parsed, and then skipped. */
  PARSE_ONLY(false),
  /** The first day of the week, from 1 for Monday to 7 for Sunday. */
  FIRST_WEEKDAY(7L),
  /** The order of the parts of a date in text. */
  DATE_ORDER("mdy"),
  /** The name of the language, which decides the culture that values are formatted in. */
  LANGUAGE("us_english"),
  /** The zone in which instants are read and shown, as {@link java.time.ZoneId} names it. */
  TIME_ZONE("UTC"),
  /** This and the next two are the format models by which Oracle converts to and from text. */
  DATE_MODEL("DD-MON-RR"),
  TIMESTAMP_MODEL("DD-MON-RR HH.MI.SSXFF AM"),
  ZONED_TIMESTAMP_MODEL("DD-MON-RR HH.MI.SSXFF AM TZR"),
  /** The decimal character of those conversions, and the group separator. */
  NUMERIC_CHARACTERS(".,"),
  /** What the lengths of Oracle's text types count, unless they say: BYTE or CHAR. */
  LENGTH_SEMANTICS("BYTE"),
  /** When off, what is written to DBMS_OUTPUT is dropped. */
  SERVER_OUTPUT(true),
  /** The id of the dialect in which the client's text is read. */
  DIALECT("tsql"),
  /** The schemas in which PostgreSQL's dialect looks for a name, as a list of identifiers. */
  SEARCH_PATH("\"$user\", public"),
  /** The client's own variables, and the settings that are only remembered, by lower-case name. */
  VARIABLES(Map.of()),
  /** The lowest level of notice that the client is sent. */
  LEAST_NOTICE("notice"),
  /** The level of the running transaction; empty if it has the default. */
  ISOLATION(""),
  DEFAULT_ISOLATION("read committed"),
  /** On or off for the running transaction; empty if it has the default. */
  READ_ONLY(""),
  DEFAULT_READ_ONLY("off"),
  /** Milliseconds that a statement of the client's may take; 0 for no limit. */
  STATEMENT_TIMEOUT(0L),
  FAST_PATHS(FastPaths.ON),
  /** Where the connection wants its large statements to run. */
  ENGINE(EngineChoice.DEFAULT),
  /** A query that a fresh materialized view can answer reads that view. */
  USES_MATERIALIZED_VIEWS(true),
  /** The principal that SET ROLE has chosen; 0 for none. */
  ROLE(0L),
  /** The principal that SET SESSION AUTHORIZATION has chosen; 0 for none. */
  SESSION_USER(0L),
  /** The most rows that a statement returns or changes; 0 for no limit. */
  ROW_LIMIT(0L),
  /** The most bytes that a query shows of a value of unlimited length; -1 for no limit. */
  LARGE_VALUE_LIMIT(-1L),
  /** Milliseconds to wait for a lock; -1 for no limit. */
  LOCK_TIMEOUT(-1L),
  /** The id of the table whose identity column takes explicit values; 0 for none. */
  IDENTITY_INSERT(0L);

  @SuppressWarnings("ImmutableEnumChecker")
  private final Object initial;

  Setting(Object initial) {
    this.initial = initial;
  }

  public Object initial() {
    return initial;
  }
}
