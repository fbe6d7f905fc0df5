package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.plsql.function.Locators;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.ResultRows;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.UnitStep;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where INTO or BULK COLLECT INTO puts a statement's rows. */
final class Destination {
  /** Takes the rows that have been gathered, and which of their values is wanted. */
  private static final ScalarFunction GATHERED =
      ScalarFunction.of(
              "gathered",
              a -> {
                int place = ((Long) a[1]).intValue();
                return ResultRows.of(a[0]).rows().stream().map(row -> row[place]).toList();
              })
          .acceptingNulls();

  private final UnitCode out;
  private final List<Expression> targets;
  private final Expr.@Nullable Variable gathered;

  /** Compiles what must come before the statement. */
  Destination(UnitCode out, UnitStep.Into into) {
    this.out = out;
    this.targets = into.targets();

    this.gathered = into.bulk() ? out.temporary(Type.Simple.DYNAMIC) : null;
    clear();
  }

  private void clear() {
    if (gathered != null) {
      out.set(gathered, Expr.nullOf(gathered.type()));
    }
  }

  /**
   * Binds the places now, since the columns may be known only when the statement runs.
   *
   * @param mismatch the error for there being more columns than places, or else fewer
   * @param isLocked whether the rows may be locked, so that their large objects could be written to
   */
  Delivery.Sink sink(
      Context context,
      boolean isLocked,
      Delivery.Expectation expectation,
      Function<Boolean, SqlException> mismatch) {
    List<Place> places = targets.stream().map(target -> Place.of(context, target)).toList();
    if (gathered == null) {
      return into(context, places, isLocked, expectation, mismatch);
    } else if (!places.stream()
        .allMatch(place ->
            place.type().type() instanceof Type.Array array
                && !(Members.kindOf(array).key() instanceof Type.Text))) {
      throw Mistakes.of(497, "BULK COLLECT needs collections whose keys are integers");
    }
    List<DeclaredType> elements =
        places.stream().map(place -> place.type().parts().getFirst()).toList();
    return new Delivery.IntoResult(
        gathered.slot(),
        columns -> spread(context, located(columns, isLocked), elements, mismatch));
  }

  static Delivery.Sink into(
      Context context,
      List<Place> places,
      boolean isLocked,
      Delivery.Expectation expectation,
      Function<Boolean, SqlException> mismatch) {
    return new Delivery.IntoVariables(
        columns -> {
          List<Expr> values =
              spread(
                  context,
                  located(columns, isLocked),
                  places.stream().map(Place::type).toList(),
                  mismatch);
          return IntStream.range(0, places.size())
              .mapToObj(i -> places.get(i).store(values.get(i)))
              .toList();
        },
        expectation,
        Expr.nullOf(Type.STRING));
  }

  private static List<? extends Expr> located(List<Column> columns, boolean isLocked) {
    return isLocked ? columns.stream().map(Locators::fetched).toList() : columns;
  }

  /** A record that stands alone takes a column for each of its fields. */
  static List<Expr> spread(
      Context context,
      List<? extends Expr> columns,
      List<DeclaredType> types,
      Function<Boolean, SqlException> mismatch) {
    DeclaredType first = types.getFirst();
    boolean isRecord =
        types.size() == 1
            && first.type() instanceof Type.Row
            && !(columns.size() == 1 && Fitting.areAlike(columns.getFirst().type(), first.type()));
    int wanted = isRecord ? first.parts().size() : types.size();
    if (columns.size() != wanted) {
      throw mismatch.apply(columns.size() > wanted);
    }
    return isRecord
        ? List.of(Fitting.record(context, columns, first))
        : IntStream.range(0, wanted)
            .mapToObj(i -> Fitting.fit(context, columns.get(i), types.get(i)))
            .toList();
  }

  /** Compiles what must come after the statement. */
  void finish() {
    for (int i = 0; gathered != null && i < targets.size(); i++) {
      Expression target = targets.get(i);
      Expr place = Expr.bigint(i);
      Expr rows = gathered;
      out.run(later -> {
        Place collection = Place.of(later, target);
        Type type = collection.type().type();
        return collection.store(Members.ADOPTED.call(type, GATHERED.call(type, rows, place)));
      });
    }
    clear();
  }
}
