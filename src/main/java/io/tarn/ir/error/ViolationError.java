package io.tarn.ir.error;

import com.google.common.base.Strings;

/**
 * A row that breaks a table's rules, in PostgreSQL's words. The arguments are always the schema,
 * the table, the constraint or column, and the detail; some name a second table after these.
 */
public enum ViolationError implements Condition {
  NULL_IN_NEW_ROW(
      "23502", "null value in column \"{2}\" of relation \"{1}\" violates not-null constraint"),
  NULL_IN_UPDATED_ROW(
      "23502", "null value in column \"{2}\" of relation \"{1}\" violates not-null constraint"),
  NULL_IN_OLD_ROW("23502", "column \"{2}\" of relation \"{1}\" contains null values"),
  CHECK_OF_NEW_ROW("23514", "new row for relation \"{1}\" violates check constraint \"{2}\""),
  CHECK_OF_OLD_ROW("23514", "check constraint \"{2}\" of relation \"{1}\" is violated by some row"),
  KEY_OF_NEW_ROW("23505", "duplicate key value violates unique constraint \"{2}\""),
  KEY_OF_OLD_ROW("23505", "could not create unique index \"{2}\""),
  PARENT_MISSING(
      "23503", "insert or update on table \"{1}\" violates foreign key constraint \"{2}\""),
  PARENT_OF_OLD_ROW(
      "23503", "insert or update on table \"{1}\" violates foreign key constraint \"{2}\""),
  PRIMARY_KEY_OF_OLD_ROW("23505", "could not create unique index \"{2}\""),
  UNIQUE_KEY_OF_OLD_ROW("23505", "could not create unique index \"{2}\""),
  PARENT_NEEDED(
      "23503",
      "update or delete on table \"{4}\" violates foreign key constraint \"{2}\" on table \"{1}\""),
  NO_PARTITION_FOR_ROW("23514", "no partition of relation \"{1}\" found for row"),
  BOUND_OF_NEW_ROW("23514", "new row for relation \"{1}\" violates partition constraint"),
  BOUND_OF_OLD_ROW("23514", "partition constraint of relation \"{1}\" is violated by some row"),
  BOUND_OF_DEFAULT(
      "23514",
      "updated partition constraint for default partition \"{1}\" would be violated by some row");

  private final Wording wording;

  ViolationError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 547, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }

  @Override
  public SqlException error(Object... arguments) {
    boolean ofColumn = wording.sqlState().equals(NULL_IN_NEW_ROW.wording.sqlState());
    return Condition.super
        .error(arguments)
        .with(Diagnostic.SCHEMA, arguments[0].toString())
        .with(Diagnostic.TABLE, arguments[1].toString())
        .with(
            ofColumn ? Diagnostic.COLUMN : Diagnostic.CONSTRAINT,
            Strings.emptyToNull(arguments[2].toString()))
        .withDetail(Strings.emptyToNull(arguments[3].toString()));
  }
}
