package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes {@link Plan.Expand} as UNNESTs in a select list, which stream and keep the order, as a
 * lateral join would not.
 */
final class ExpandWriter {
  private final PlanWriter plans;
  private final ExprWriter exprs;

  ExpandWriter(PlanWriter plans, ExprWriter exprs) {
    this.plans = plans;
    this.exprs = exprs;
  }

  Select write(Plan.Expand expand, Scope outer) {
    Select input = plans.nest(plans.select(expand.input(), outer));
    Scope scope = outer.with(input.columns);
    Map<Column, Column> arrays = new LinkedHashMap<>();
    for (Computed array : expand.arrays()) {
      Column held = Column.fresh("", array.value().type());
      input.compute(held, exprs.write(JavaArrays.flat(array.value()), scope));
      arrays.put(array.column(), held);
    }
    boolean isSorted = !input.order.isEmpty();
    if (isSorted) {
      // Rows with equal keys must not mix their elements.
      input.order =
          List.of(new Select.Key("row_number() OVER (" + SqlText.orderBy(input.order) + ")", ""));
    }
    Select select = plans.nest(input);
    List<String> lengths = new ArrayList<>();
    arrays.forEach((element, held) -> {
      String list = select.columns.remove(held);
      select.compute(element, "unnest(" + list + ")");
      lengths.add("len(" + list + ")");
    });
    String ordinal = "unnest(generate_series(1, greatest(" + String.join(", ", lengths) + ")))";
    if (expand.ordinal() != null) {
      select.compute(expand.ordinal(), ordinal);
    }
    if (isSorted) {
      select.order = List.of(select.order.getFirst(), new Select.Key(ordinal, ""));
    }
    return plans.nest(select);
  }
}
