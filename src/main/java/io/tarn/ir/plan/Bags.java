package io.tarn.ir.plan;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares the rows of two plans one for one. Rows pair off only if their values are identical. */
public final class Bags {
  private static final ScalarFunction SPELLING =
      ScalarFunction.specialised(
          "exact_spelling",
          call ->
              values ->
                  (values[0] instanceof Variant variant ? variant.type() + " " : "")
                      + ValueText.of(values[0], call.arguments().getFirst().type()));

  /** Some rows, with the keys of their values. */
  private record Keyed(Plan rows, List<Column> keys) {
    static Keyed of(Plan rows, int width) {
      List<Computed> keys =
          rows.columns().stream()
              .limit(width)
              .map(column -> Computed.fresh("", key(column)))
              .toList();
      return new Keyed(Plan.extend(rows, keys), Computed.columnsOf(keys));
    }

    /** Tells identical rows apart by one more key. */
    Keyed numbered() {
      Computed number =
          Computed.fresh(
              "",
              new Expr.Window(
                  Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
                  List.copyOf(keys),
                  List.of(),
                  null));
      return new Keyed(
          new Plan.Window(rows, List.of(number)),
          Stream.concat(keys.stream(), Stream.of(number.column())).toList());
    }

    Keyed joined(Plan.JoinKind kind, Keyed other) {
      Expr same =
          Expr.and(
              IntStream.range(0, keys.size())
                  .<Expr>mapToObj(i ->
                      new Expr.Compare(Comparison.NOT_DISTINCT, keys.get(i), other.keys.get(i)))
                  .toList());
      return new Keyed(new Plan.Join(kind, rows, other.rows, same, false), keys);
    }
  }

  private Bags() {}

  /** A row for each of a few others, whose values are its first. */
  public static Plan paired(Plan rows, Plan few) {
    int width = few.columns().size();
    Keyed candidates = Keyed.of(rows, width).joined(Plan.JoinKind.SEMI, Keyed.of(few, width));
    return Plan.select(
        candidates.numbered().joined(Plan.JoinKind.SEMI, Keyed.of(few, width).numbered()).rows(),
        rows.columns());
  }

  /** The rows that are left when one is taken away for each of the others. */
  public static Plan unpaired(Plan rows, Plan others) {
    int width = others.columns().size();
    return Plan.select(
        Keyed.of(rows, width)
            .numbered()
            .joined(Plan.JoinKind.ANTI, Keyed.of(others, width).numbered())
            .rows(),
        rows.columns());
  }

  private static Expr key(Column column) {
    return hasEqualSpellings(column.type()) ? SPELLING.call(Type.STRING, column) : column;
  }

  /** Whether two values of a type can be equal without being the same, as 1.0 and 1.00 are. */
  public static boolean hasEqualSpellings(Type type) {
    return switch (type) {
      case Type.Simple.NUMBER, Type.Simple.INTERVAL, Type.Simple.ANY -> true;
      case Type.TimestampWithOffset _, Type.TimeWithOffset _, Type.Array _, Type.Row _ -> true;
      default -> false;
    };
  }
}
