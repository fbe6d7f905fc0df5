package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A whole query.
 *
 * @param fetch FETCH NEXT or LIMIT; TOP belongs to its SELECT
 * @param options the hints of OPTION (…)
 */
public record Query(
    List<CommonTable> with,
    QueryBody body,
    List<Ordering> orderBy,
    @Nullable Expression offset,
    @Nullable Expression fetch,
    boolean withTies,
    List<Lock> locks,
    @Nullable Format format,
    List<Option> options,
    Position position) {
  /** A query that keeps no ties and locks nothing. */
  public Query(
      List<CommonTable> with,
      QueryBody body,
      List<Ordering> orderBy,
      @Nullable Expression offset,
      @Nullable Expression fetch,
      @Nullable Format format,
      List<Option> options,
      Position position) {
    this(with, body, orderBy, offset, fetch, false, List.of(), format, options, position);
  }

  /** The one value that it selects, if it has no clause besides; otherwise null. */
  public @Nullable Expression soleValue() {
    return body instanceof QueryBody.Select select
            && equals(selecting(select.items(), position))
            && select.items().size() == 1
            && select.items().getFirst() instanceof SelectItem.Value value
        ? value.expression()
        : null;
  }

  /** A SELECT of one value. */
  public static Query selecting(Expression value) {
    return selecting(
        List.of(new SelectItem.Value(value, null, "", value.position())), value.position());
  }

  private static Query selecting(List<SelectItem> items, Position position) {
    return of(
        new QueryBody.Select(
            false, List.of(), null, items, List.of(), null, List.of(), null, List.of(), position));
  }

  public static Query of(QueryBody body) {
    return new Query(List.of(), body, List.of(), null, null, null, List.of(), body.position());
  }

  /**
   * An entry of WITH. One that changes a table is {@code SELECT *} from a {@link FromItem.Changed}.
   *
   * @param recursive whether the clause says RECURSIVE, in a dialect where that matters
   * @param materialized null if it says neither MATERIALIZED nor NOT MATERIALIZED
   */
  public record CommonTable(
      String name,
      List<String> columns,
      Query query,
      boolean recursive,
      @Nullable Boolean materialized,
      @Nullable Search search,
      @Nullable Cycle cycle,
      Position position) {}

  /** {@code SEARCH DEPTH FIRST BY columns SET sequence}, or else BREADTH FIRST. */
  public record Search(boolean depthFirst, List<Ordering> order, String sequence) {
    public List<String> columns() {
      return order.stream().map(each -> ((Expression.Reference) each.key()).name().last()).toList();
    }
  }

  /** {@code CYCLE columns SET mark TO marked DEFAULT unmarked USING path}. */
  public record Cycle(
      List<String> columns, String mark, Expression marked, Expression unmarked, String path) {}

  /**
   * FOR UPDATE and its like.
   *
   * @param clause as messages name it, such as {@code FOR NO KEY UPDATE}
   * @param tables those after OF; empty for all
   */
  public record Lock(String clause, List<Name> tables, Waiting waiting, Position position) {
    public enum Waiting {
      WAIT,
      NOWAIT,
      SKIP_LOCKED
    }
  }

  /**
   * FOR JSON or FOR XML.
   *
   * @param mode path, auto, raw or explicit
   * @param element the argument of PATH or RAW
   * @param options such as root (with its name as the value), type or without_array_wrapper
   */
  public record Format(
      Kind kind, String mode, @Nullable String element, List<Option> options, Position position) {
    public enum Kind {
      JSON,
      XML
    }
  }
}
