package io.tarn.ir.result;

/**
 * How many rows a statement returned or changed.
 *
 * @param endsResult whether the statement has just given these rows as a result set
 * @param nested whether it stands in a routine, a trigger or dynamic SQL, not in the client's batch
 */
public record RowCount(RowCount.Kind kind, long rows, boolean endsResult, boolean nested) {
  /** What the statement did. */
  public enum Kind {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    MERGE
  }
}
