package io.tarn.ir.error;

/** A statement on a relation, schema or database that PostgreSQL's rules forbid, in its words. */
public enum RelationError implements Condition {
  NO_SUCH_RELATION("42P01", "{0} \"{1}\" does not exist"),
  NO_SUCH_MEMBER("42704", "{0} \"{1}\" does not exist"),
  NO_SUCH_SCHEMA("3F000", "schema \"{0}\" does not exist"),
  NO_SUCH_DATABASE("3D000", "database \"{0}\" does not exist"),
  NO_SCHEMA_SELECTED("3F000", "no schema has been selected to create in"),
  NO_SUCH_COLUMN("42703", "column \"{0}\"{1} does not exist"),
  NO_SUCH_CONSTRAINT("42704", "constraint \"{0}\" {1} \"{2}\" does not exist"),
  RELATION_TAKEN("42P07", "relation \"{0}\" already exists{1}"),
  SCHEMA_DIFFERS(
      "42P15", "CREATE specifies a schema ({0}) different from the one being created ({1})"),
  SCHEMA_TAKEN("42P06", "schema \"{0}\" already exists"),
  SCHEMA_RESERVED("42939", "unacceptable schema name \"{0}\""),
  DATABASE_TAKEN("42P04", "database \"{0}\" already exists"),
  DATABASE_OPEN("55006", "cannot drop the currently open database"),
  MEMBER_TAKEN("42710", "{0} already exists"),
  COLUMN_TAKEN("42701", "column \"{0}\" of relation \"{1}\" already exists"),
  COLUMN_REPEATED("42701", "column \"{0}\" specified more than once"),
  COLUMN_REPEATED_IN_KEY("42701", "column \"{0}\" appears twice in {1} constraint"),
  OF_OTHER_KIND("42809", "\"{0}\" is not {1}"),
  STILL_NEEDED("2BP01", "cannot drop {0} because {1}"),

  LOCK_NOT_AVAILABLE("55P03", "could not obtain lock on relation \"{0}\""),
  VIEW_NOT_POPULATED("55000", "materialized view \"{0}\" has not been populated"),
  SEQUENCE_NOT_CALLED("55000", "{0} is not yet defined in this session"),
  SEQUENCE_VALUE_OUTSIDE(
      "22003", "setval: value {0} is out of bounds for sequence \"{1}\" ({2}..{3})"),
  CIRCULAR_PARTITIONS("42P07", "circular inheritance not allowed"),
  INHERITED_TWICE("42P07", "relation \"{0}\" would be inherited from more than once"),
  NOT_A_PARENT("42P01", "relation \"{0}\" is not a parent of relation \"{1}\""),
  NOT_A_PARTITION("42P01", "relation \"{0}\" is not a partition of relation \"{1}\""),
  NO_ARBITER(
      "42P10", "there is no unique or exclusion constraint matching the ON CONFLICT specification"),
  ROW_AFFECTED_TWICE("21000", "{0} command cannot affect row a second time"),

  // The rest are the names of SQLSTATEs, whose causes are too many to list. Each takes its text.
  MALFORMED_STATEMENT("42601", "{0}"),
  INVALID_COLUMN_DEFINITION("42611", "{0}"),
  INVALID_TABLE_DEFINITION("42P16", "{0}"),
  INVALID_OBJECT_DEFINITION("42P17", "{0}"),
  INVALID_FOREIGN_KEY("42830", "{0}"),
  INVALID_SETTING("22023", "{0}"),

  WRONG_OBJECT_TYPE("42809", "{0}"),
  UNDEFINED_OBJECT("42704", "{0}"),
  DATATYPE_MISMATCH("42804", "{0}"),
  GENERATED_ALWAYS("428C9", "{0}"),
  NOT_IN_PREREQUISITE_STATE("55000", "{0}"),
  /** What PostgreSQL itself cannot do. */
  FEATURE_NOT_SUPPORTED("0A000", "{0}");

  private final Wording wording;

  RelationError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49600, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
