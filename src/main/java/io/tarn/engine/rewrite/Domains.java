package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds rows that can be computed a second time for the values that a correlated query reads. */
final class Domains {
  private Domains() {}

  /**
   * The rows, or a part below them with all their values of some columns, that is the same each
   * time.
   */
  static @Nullable Plan stable(Plan rows, List<Column> columns) {
    if (!rows.columns().containsAll(columns)) {
      return null;
    }
    Contents contents = Contents.of(rows);
    if (!contents.isVolatile()
        && contents
            .plans()
            .noneMatch(part -> part instanceof Plan.Limit || part instanceof Plan.PreviousRows)
        && contents.exprs().noneMatch(Domains::mayVary)) {
      return rows;
    }
    return switch (rows) {
      case Plan.Limit limit -> stable(limit.input(), columns);
      case Plan.Sort sort -> stable(sort.input(), columns);
      case Plan.Filter filter -> stable(filter.input(), columns);
      case Plan.Window window -> stable(window.input(), columns);
      case Plan.Project(Plan input, var outputs) -> {
        List<Computed> wanted =
            outputs.stream().filter(each -> columns.contains(each.column())).toList();
        List<Column> read =
            wanted.stream()
                .flatMap(each -> Contents.of(each.value()).freeColumns().stream())
                .toList();
        yield wanted.stream().allMatch(each -> Contents.of(each.value()).isRepeatable())
                && stable(input, read) instanceof Plan below
            ? new Plan.Project(below, wanted)
            : null;
      }
      case Plan.Aggregate(Plan input, var keys, var sets, var calls) when sets.isEmpty() -> {
        // Whichever value a group shows is one of its input's.
        List<Computed> wanted = new ArrayList<>(Computed.passing(keys));
        calls.stream()
            .filter(each ->
                !keys.isEmpty()
                    && each.value() instanceof Expr.Aggregate call
                    && call.function() == AggregateFunction.ANY_VALUE
                    && call.filter() == null)
            .forEach(each ->
                wanted.add(
                    new Computed(
                        each.column(), ((Expr.Aggregate) each.value()).arguments().getFirst())));
        yield columns.size() == 1 || keys.containsAll(columns)
            ? stable(new Plan.Project(input, wanted), columns)
            : null;
      }
      case Plan.Join join
          when join.kind() != Plan.JoinKind.FULL && join.kind() != Plan.JoinKind.RIGHT ->
          join.kind() == Plan.JoinKind.INNER
                  && !join.lateral()
                  && join.right().columns().containsAll(columns)
              ? stable(join.right(), columns)
              : stable(join.left(), columns);
      default -> null;
    };
  }

  /** Ties, and the order in which doubles are added, may fall differently. */
  private static boolean mayVary(Expr part) {
    Expr inner = part instanceof Expr.Window window ? window.call() : part;
    return part instanceof Expr.Window
        || (inner instanceof Expr.Aggregate call
            && switch (call.function()) {
              case COUNT_ROWS, COUNT, MIN, MAX, GROUPING -> false;
              case SUM -> Numbers.isFloating(call.type());
              default -> true;
            });
  }
}
