package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * PARTITION BY, or Greenplum's SUBPARTITION BY.
 *
 * @param strategy range, list or hash
 * @param partitions those that Greenplum's syntax lists; for a lower level, its template
 * @param belowText the clauses of all lower levels, as written
 */
public record Partitioning(
    String strategy,
    List<StoredExpression> keys,
    List<Entry> partitions,
    @Nullable String belowText,
    Position position) {
  /** One of Greenplum's partitions, or with EVERY a series of them. */
  public record Entry(
      @Nullable String label,
      Bound bound,
      List<Option> options,
      List<Entry> subpartitions,
      Position position) {}

  /** The keys that a partition takes. */
  public sealed interface Bound {}

  public record Rest() implements Bound {}

  /**
   * MINVALUE and MAXVALUE are references. Greenplum may leave a limit out, and it is then empty.
   */
  public record Span(
      List<Expression> from,
      boolean includesFrom,
      List<Expression> to,
      boolean includesTo,
      @Nullable StoredExpression every)
      implements Bound {}

  /** A key of several parts is a row. */
  public record Listed(List<Expression> keys) implements Bound {}

  public record Hashed(int modulus, int remainder) implements Bound {}

  /** How Greenplum's statements name a partition within its parent. */
  public sealed interface Selector {}

  public record ByLabel(String label) implements Selector {}

  public record ByKey(List<Expression> key) implements Selector {}

  public record ByRank(int rank) implements Selector {}

  public record TheDefault() implements Selector {}
}
