package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of rows, or the target of a change. */
public sealed interface FromItem {
  Position position();

  record Alias(String name, List<String> columns, Position position) {}

  /** A table, view, synonym or common table. */
  record Named(
      Name name, @Nullable AsOf asOf, @Nullable Alias alias, List<Option> hints, Position position)
      implements FromItem {}

  /** FOR SYSTEM_VERSION AS OF, or else FOR SYSTEM_TIME AS OF. */
  record AsOf(boolean version, Expression point) {}

  record TableVariable(String name, @Nullable Alias alias, Position position) implements FromItem {}

  /** A query or VALUES in parentheses. */
  record Derived(Query query, @Nullable Alias alias, Position position) implements FromItem {}

  /** The OUTPUT rows of an INSERT, UPDATE, DELETE or MERGE in parentheses. */
  record Changed(Dml change, @Nullable Alias alias, Position position) implements FromItem {}

  /**
   * A table function; {@code columns} is OPENJSON's WITH clause, or PostgreSQL's list of column
   * definitions.
   */
  record TableFunction(
      Name name,
      List<Expression> arguments,
      List<DeclaredColumn> columns,
      @Nullable Alias alias,
      Position position)
      implements FromItem {}

  /** {@code ROWS FROM (…)}, and one function WITH ORDINALITY. The functions have no aliases. */
  record RowsFrom(
      List<TableFunction> functions, boolean ordinality, @Nullable Alias alias, Position position)
      implements FromItem {}

  /**
   * LATERAL before a subquery. A function needs no such node: it always sees what is to its left.
   */
  record Lateral(Derived subquery, Position position) implements FromItem {}

  /** {@code TABLESAMPLE SYSTEM (percent)}, or BERNOULLI. */
  record Sampled(Named table, Expression percent, Position position) implements FromItem {}

  /** A join in parentheses, under a name that hides those inside it. */
  record Aliased(FromItem join, Alias alias, Position position) implements FromItem {}

  /** OPENROWSET over files. */
  record Rowset(
      List<String> paths,
      List<Option> options,
      List<DeclaredColumn> columns,
      @Nullable Alias alias,
      Position position)
      implements FromItem {}

  /** A column of the WITH clause of OPENJSON or OPENROWSET. */
  record DeclaredColumn(
      String name,
      TypeName type,
      @Nullable String collation,
      @Nullable Integer ordinal,
      @Nullable String path,
      boolean asJson,
      Position position) {}

  /**
   * A join. Hints on its method are dropped, since they cannot change its rows.
   *
   * @param usingAlias the name in {@code USING (…) AS name}
   */
  record Join(
      Kind kind,
      FromItem left,
      FromItem right,
      @Nullable Expression on,
      List<String> using,
      boolean natural,
      @Nullable String usingAlias,
      Position position)
      implements FromItem {
    public Join(
        Kind kind,
        FromItem left,
        FromItem right,
        @Nullable Expression on,
        List<String> using,
        Position position) {
      this(kind, left, right, on, using, false, null, position);
    }

    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      CROSS,
      CROSS_APPLY,
      OUTER_APPLY,
      LEFT_SEMI,
      LEFT_ANTI,
      RIGHT_SEMI,
      RIGHT_ANTI
    }
  }

  /** Gives a column for each measure under each heading. */
  record Pivot(
      FromItem input,
      List<Measure> measures,
      List<Name> columns,
      List<Heading> headings,
      @Nullable Alias alias,
      Position position)
      implements FromItem {
    public record Measure(Expression.Call aggregate, @Nullable String alias) {}

    /** With no values, as in T-SQL, the name is the value too. */
    public record Heading(List<Expression> values, String name) {}
  }

  /** Gives a row for each group of columns. */
  record Unpivot(
      FromItem input,
      List<String> valueColumns,
      List<String> nameColumns,
      List<Group> groups,
      boolean keepsNulls,
      @Nullable Alias alias,
      Position position)
      implements FromItem {
    /** With no labels, as in T-SQL, the label is the column's name. */
    public record Group(List<Name> columns, List<Expression> labels) {}
  }

  /** Valid SQL that Tarn refuses by name. */
  record Unsupported(String feature, Position position) implements FromItem {}

  /** The side of an outer join that is joined once for each value of some of its columns. */
  record Partitioned(FromItem input, List<Name> keys, Position position) implements FromItem {}
}
