package io.tarn.ir.error;

/** Errors of the casts and functions that look objects up in PostgreSQL's catalog. */
public enum CatalogError implements Condition {
  NO_RELATION_NAMED("42P01", 49850, "relation \"{0}\" does not exist"),
  NO_SCHEMA_NAMED("3F000", 49851, "schema \"{0}\" does not exist"),
  NO_DATABASE_NAMED("3D000", 49852, "database \"{0}\" does not exist"),
  NO_FUNCTION_NAMED("42883", 49853, "function \"{0}\" does not exist"),
  FUNCTIONS_SHARE_NAME("42725", 49854, "more than one function named \"{0}\""),
  NO_OBJECT_NAMED("42704", 49855, "{0} \"{1}\" does not exist"),
  NO_COLUMN_NAMED("42703", 49856, "column \"{0}\" of relation \"{1}\" does not exist"),
  INVALID_NAME_SYNTAX("42602", 49857, "invalid name syntax"),
  SIGNATURE_SYNTAX("22P02", 49858, "expected a {0} parenthesis");

  private final Wording wording;

  CatalogError(String sqlState, int number, String text) {
    this.wording = Wording.of(sqlState, number, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
