package io.tarn.ir.schema;

import io.tarn.ir.Dialect;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A named rule or index of a table. Columns are given by their ids. */
public sealed interface Constraint {
  /** An object id. */
  long id();

  String name();

  /** The value of a column that an INSERT leaves out. */
  record Default(long id, String name, int column, Code value) implements Constraint {}

  /**
   * A condition that no row may make false. It is {@code untrusted} if some rows were never
   * checked.
   */
  record Check(long id, String name, Code condition, boolean enabled, boolean untrusted)
      implements Constraint {
    public Check(long id, String name, Code condition, boolean enabled) {
      this(id, name, condition, enabled, false);
    }
  }

  /**
   * A key or an index. A plain index is only recorded.
   *
   * @param dialect its author's, which decides how text and NULLs compare
   * @param filter which rows a unique index covers
   */
  record Index(
      long id,
      String name,
      Kind kind,
      List<Integer> columns,
      boolean clustered,
      Dialect dialect,
      @Nullable Code filter,
      Layout layout)
      implements Constraint {
    /** Whether a change must keep its keys unique. */
    public boolean enforces() {
      return kind != Kind.PLAIN && !has(Trait.DISABLED) && !has(Trait.NOT_ENFORCED);
    }

    public Index named(String newName) {
      return new Index(id, newName, kind, columns, clustered, dialect, filter, layout);
    }

    public Index with(Trait trait, boolean present) {
      Set<Trait> traits =
          Stream.concat(
                  layout.traits().stream().filter(each -> each != trait),
                  present ? Stream.of(trait) : Stream.empty())
              .collect(Collectors.toUnmodifiableSet());
      return new Index(
          id,
          name,
          kind,
          columns,
          clustered,
          dialect,
          filter,
          new Layout(layout.descending(), layout.included(), traits, layout.expressions()));
    }

    public boolean has(Trait trait) {
      return layout.traits().contains(trait);
    }

    /**
     * The rest of its declaration.
     *
     * @param expressions all the parts of a key in which some are not plain columns; the index then
     *     lists no columns
     */
    public record Layout(
        List<Integer> descending,
        List<Integer> included,
        Set<Trait> traits,
        List<Code> expressions) {
      public Layout(List<Integer> descending, List<Integer> included, Set<Trait> traits) {
        this(descending, included, traits, List.of());
      }
    }

    /** Something that a declaration may say. */
    public enum Trait {
      COLUMNSTORE,
      /** It is not an index, but statistics on its columns. */
      STATISTICS,
      DISABLED,
      NOT_ENFORCED,
      /** NULLS NOT DISTINCT. */
      NULLS_CLASH,
      /** An INSERT leaves out the rows that would repeat a key, instead of failing. */
      IGNORES_DUPLICATES
    }

    /** What it enforces, and how it was declared. */
    public enum Kind {
      PRIMARY_KEY,
      UNIQUE_CONSTRAINT,
      UNIQUE_INDEX,
      PLAIN
    }
  }

  record ForeignKey(
      long id,
      String name,
      List<Integer> columns,
      long parent,
      List<Integer> parentColumns,
      Action onDelete,
      Action onUpdate,
      Dialect dialect,
      boolean enabled,
      boolean untrusted)
      implements Constraint {
    public ForeignKey switched(boolean isEnabled, boolean isUntrusted) {
      return new ForeignKey(
          id,
          name,
          columns,
          parent,
          parentColumns,
          onDelete,
          onUpdate,
          dialect,
          isEnabled,
          isUntrusted);
    }

    /** What happens to the rows that refer to a changed parent row. */
    public enum Action {
      NO_ACTION,
      /** As NO_ACTION, but never deferred, and no other row may take over the key. */
      RESTRICT,
      CASCADE,
      SET_NULL,
      SET_DEFAULT
    }
  }
}
