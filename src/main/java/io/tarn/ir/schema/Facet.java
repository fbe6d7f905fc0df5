package io.tarn.ir.schema;

import io.tarn.ir.Dialect;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that only some tables have. */
public sealed interface Facet {
  /**
   * The table keeps no rows itself: they are those of its partitions, which are tables too.
   *
   * @param keys expressions over its row
   * @param levelsBelow Greenplum's SUBPARTITION clauses, which new partitions follow
   */
  record Partitioned(Strategy strategy, List<Code> keys, @Nullable String levelsBelow)
      implements Facet {
    /** How a key chooses a partition. */
    public enum Strategy {
      RANGE,
      LIST,
      HASH
    }
  }

  /**
   * The table is a partition of another. Their columns match by name.
   *
   * @param label the name by which Greenplum's statements know it within its parent
   * @param every the step of the EVERY clause that made it, as a literal
   */
  record PartitionOf(
      long parent, PartitionBound bound, @Nullable String label, @Nullable String every)
      implements Facet {}

  /**
   * The table is a materialized view: only a refresh changes its rows.
   *
   * @param query what a refresh runs
   * @param populated whether it may be read
   * @param stalenessMillis how old the rows that a read gives may be; null if only REFRESH renews
   *     them
   */
  record Materialized(Code query, boolean populated, @Nullable Long stalenessMillis, Origin origin)
      implements Facet {
    /**
     * What the query's meaning depended on when the view was made.
     *
     * @param schema the id of the current schema
     * @param settings those that change results, by name
     * @param columns the names that the query itself gave to the view's columns
     */
    public record Origin(long schema, Map<String, String> settings, List<String> columns) {}

    public Materialized with(boolean isPopulated, @Nullable Long staleness) {
      return new Materialized(query, isPopulated, staleness, origin);
    }
  }

  /**
   * The table holds a materialized view's partial results, and no statement can name it. Its first
   * column has the tags of the batches.
   */
  record Partials(long view, Coverage coverage) implements Facet {}

  /** The table's rows are also read as those of a parent, whose columns it has by name. */
  record Inherits(long parent) implements Facet {}

  /** Each commit drops this temporary table, or else empties it. */
  record Transient(boolean drops) implements Facet {}

  /** A sequence that is dropped with a column. */
  record OwnedSequence(int column, long sequence, Role role) implements Facet {
    /** What the sequence has to do with the column's values. */
    public enum Role {
      /** Nothing, unless the column's default calls it, as that of a serial does. */
      NONE,
      IDENTITY_BY_DEFAULT,
      IDENTITY_ALWAYS
    }
  }

  /**
   * Oracle's partitions, which only name some of the table's rows by ranges or lists of a key.
   *
   * @param interval the width of the ranges that follow the last one
   * @param automatic whether a value that no list has is a partition by itself
   * @param hashed whether a hash of the key chooses among the parts, which then have no values
   */
  record Sliced(
      Dialect dialect,
      boolean ranges,
      List<Integer> columns,
      @Nullable Code interval,
      boolean automatic,
      boolean hashed,
      List<Part> slices)
      implements Facet {
    public Sliced with(@Nullable Code newInterval, List<Part> parts) {
      return new Sliced(
          dialect, ranges, columns, newInterval, automatic, hashed, List.copyOf(parts));
    }

    /**
     * The values are a range's upper bound up to its first MAXVALUE, or a list's; none for DEFAULT.
     */
    public record Part(String name, List<Code> values) {}
  }

  /** A column whose default or identity also takes the place of a NULL that is inserted. */
  record FilledOnNull(int column) implements Facet {}

  /** A constraint whose check can wait for the commit. */
  record Deferrable(long constraint, boolean initiallyDeferred) implements Facet {}

  /** Greenplum's DISTRIBUTED clause, which is only recorded. With no columns it is RANDOMLY. */
  record Distribution(boolean replicated, List<Integer> columns) implements Facet {}
}
