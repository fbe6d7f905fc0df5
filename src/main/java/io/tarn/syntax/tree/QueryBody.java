package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What gives a query its rows. */
public sealed interface QueryBody {
  Position position();

  /**
   * One SELECT. The items of {@code from} are those that commas separate. With DISTINCT ON, {@code
   * distinct} is false. {@code TABLE t} is {@code SELECT * FROM t}.
   */
  record Select(
      boolean distinct,
      List<Expression> distinctOn,
      @Nullable Top top,
      List<SelectItem> items,
      List<FromItem> from,
      @Nullable Expression where,
      List<Grouping> groupBy,
      @Nullable Expression having,
      List<Window.Named> windows,
      @Nullable Hierarchy hierarchy,
      Position position)
      implements QueryBody {
    public Select(
        boolean distinct,
        List<Expression> distinctOn,
        @Nullable Top top,
        List<SelectItem> items,
        List<FromItem> from,
        @Nullable Expression where,
        List<Grouping> groupBy,
        @Nullable Expression having,
        List<Window.Named> windows,
        Position position) {
      this(distinct, distinctOn, top, items, from, where, groupBy, having, windows, null, position);
    }
  }

  /** START WITH, CONNECT BY with or without NOCYCLE, and ORDER SIBLINGS BY. */
  record Hierarchy(
      @Nullable Expression start,
      Expression link,
      boolean skipsCycles,
      List<Ordering> siblings,
      Position position) {}

  record SetOperation(
      Operator operator, boolean all, QueryBody left, QueryBody right, Position position)
      implements QueryBody {
    public enum Operator {
      UNION,
      INTERSECT,
      EXCEPT
    }
  }

  /** Rows of values. In Impala the first row may name the columns; an unnamed one is empty. */
  record Values(List<List<Expression>> rows, List<String> names, Position position)
      implements QueryBody {}

  /** A query in parentheses that has clauses of its own. */
  record Nested(Query query, Position position) implements QueryBody {}
}
