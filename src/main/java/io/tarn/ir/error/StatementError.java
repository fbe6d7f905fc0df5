package io.tarn.ir.error;

/**
 * What Oracle says of queries, changes and transactions, where no other dialect has the condition.
 */
public enum StatementError implements Condition {
  CONNECT_BY_LOOP("42P19", 1436, "CONNECT BY loop in user data"),
  CONNECT_BY_REQUIRED("42601", 1788, "CONNECT BY clause required in this query block"),
  NOCYCLE_REQUIRED(
      "42601", 30930, "NOCYCLE keyword is required with CONNECT_BY_ISCYCLE pseudocolumn"),
  PATH_HOLDS_SEPARATOR(
      "22023",
      30004,
      "when using SYS_CONNECT_BY_PATH function, cannot have separator as part of column value"),
  RECURSION_LOOPS("42P19", 32044, "cycle detected while executing recursive WITH query"),
  MISPLACED_OUTER_JOIN("42601", 30563, "outer join operator (+) is not allowed here"),
  OUTER_JOIN_BESIDE_ANSI("42601", 25156, "old style outer join (+) cannot be used with ANSI joins"),
  TWO_OUTER_JOINED("42601", 1468, "a predicate may reference only one outer-joined table"),
  OUTER_JOIN_CYCLE("42601", 1416, "two tables cannot be outer-joined to each other"),
  NOT_A_SINGLE_GROUP("42803", 937, "not a single-group group function"),
  NESTED_WITHOUT_GROUPS("42803", 978, "nested group function without GROUP BY"),
  READ_ONLY_VIEW("42809", 42399, "cannot perform a DML operation on a read-only view"),
  TRANSACTION_IN_STATEMENT(
      "2D000", 14552, "cannot perform a DDL, commit or rollback inside a query or DML"),
  TRANSACTION_BEGUN("25001", 1453, "SET TRANSACTION must be first statement of transaction"),
  KEY_STILL_REFERRED_TO("2BP01", 2297, "cannot disable constraint ({0}) - dependencies exist"),
  NOT_PARTITIONED("42809", 14501, "object {0} is not partitioned"),
  UNKNOWN_PARTITION("42704", 2149, "Specified partition {0} does not exist"),
  PARTITION_REPEATED("42710", 14013, "duplicate partition name {0}"),
  LOG_LACKS_COLUMN("42703", 38900, "missing mandatory column \"{0}\" of error log table \"{1}\""),
  LAST_RANGE("42P16", 14758, "Last partition in the range section cannot be dropped"),
  NOT_ADJACENT("42P16", 14274, "partitions being merged are not adjacent"),
  LISTED_ROWS("23514", 14518, "partition contains rows corresponding to values being dropped"),
  DEFAULT_ROWS("23514", 14324, "values being added already exist in DEFAULT partition"),
  PARTITIONING_METHOD(
      "42809", 14255, "table is not partitioned by a method that allows this change"),
  PARTITION_VALUES(
      "42601", 14018, "the number of values differs from that of the partitioning columns"),
  PARTITIONS_OVERLAP(
      "42P17",
      14074,
      "the bound of partition {0} must collate higher than, or differ from, those before it"),
  LAST_PARTITION(
      "42P16", 14083, "cannot drop the only partition, or the last one before the intervals"),
  PARTITIONING_COLUMN("42P16", 12984, "cannot {0} partitioning column {1}"),
  EXCHANGE_COLUMNS(
      "42804", 14097, "column type or size mismatch in ALTER TABLE EXCHANGE PARTITION"),
  EXCHANGE_ROWS("23514", 14099, "all rows in table do not qualify for specified partition"),
  RETYPED_WITH_VALUES("55000", 1439, "column to be modified must be empty to change datatype"),
  NARROWED_WITH_VALUES(
      "55000", 1440, "column to be modified must be empty to decrease precision or scale"),
  NO_PRIMARY_KEY("42704", 2441, "the table {0} has no primary key");

  private final Wording wording;

  StatementError(String sqlState, int number, String text) {
    this.wording = Wording.ora(sqlState, number, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
