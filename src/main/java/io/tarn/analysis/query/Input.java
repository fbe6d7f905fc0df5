package io.tarn.analysis.query;

import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;

/** A bound FROM clause, or a part of one: its rows, and the names by which they are read. */
public record Input(Plan plan, List<Range> ranges) {
  public static final Input NONE = new Input(Plan.ONE_ROW, List.of());

  public Input(Plan plan, Range range) {
    this(plan, List.of(range));
  }

  /** The side of an outer join that may be made up, with a column that tells its own rows. */
  Input marked() {
    Computed mark = Computed.fresh("", Expr.TRUE);
    return new Input(
        Plan.extend(plan, List.of(mark)),
        ranges.stream()
            .map(range ->
                range.whole().present() == null
                    ? range.with(
                        new Range.Whole(
                            range.whole().type(),
                            range.whole().isScalar(),
                            mark.column(),
                            range.whole().fields()))
                    : range)
            .toList());
  }
}
