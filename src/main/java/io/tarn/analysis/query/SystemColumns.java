package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.dml.Changes;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that PostgreSQL and Greenplum give to every table, and the row that a sequence has.
 */
final class SystemColumns {
  static final Set<String> LACKING = Set.of("ctid", "xmin", "xmax", "cmin", "cmax");

  private static final SessionTable SEQUENCE_STATE =
      (session, arguments) -> {
        Sequence sequence =
            (Sequence)
                Objects.requireNonNull(
                    session.catalog().byId((Long) Objects.requireNonNull(arguments[0])));
        return List.<@Nullable Object[]>of(
            new Object[] {
              session.sequences().standing(sequence), 0L, session.currentValue(sequence) != null
            });
      };

  private SystemColumns() {}

  static Plan of(Sequence sequence) {
    return new Plan.SessionScan(
        SEQUENCE_STATE,
        List.of(Expr.bigint(sequence.id())),
        List.of(
            Column.fresh("last_value", Type.Int.INT64),
            Column.fresh("log_cnt", Type.Int.INT64),
            Column.fresh("is_called", Type.Simple.BOOLEAN)));
  }

  /** A row's id holds only within one statement, so only one that changes rows may see it. */
  static Plan.Scan scan(Context context, Table table, Name written) {
    Plan.Scan scan = Plan.Scan.of(table);
    if (context.removesRows()
        && RowAddresses.isWanted(context, written)
        && RowAddresses.of(table, scan.values()) == null) {
      return new Plan.Scan(
          table, scan.values(), Column.fresh(RowAddresses.NAME, Type.Int.INT64), null);
    }
    return context.removesRows() && isWanted(context, table, written, "ctid")
        ? new Plan.Scan(table, scan.values(), Column.fresh("ctid", Type.Int.INT64), null)
        : scan;
  }

  /** Takes the rows of that scan. */
  static Input addTo(Context context, Table table, Name written, Input rows) {
    Range range = rows.ranges().getFirst();
    List<Column> row = rows.plan().columns().subList(0, table.columns().size());
    List<Computed> added = new ArrayList<>();
    if (isWanted(context, table, written, "gp_segment_id")) {
      added.add(Computed.fresh("gp_segment_id", Expr.integer(0)));
    }
    if (isWanted(context, table, written, "tableoid")) {
      added.add(Computed.fresh("tableoid", Changes.keeperOf(context, table, row)));
    }
    if (RowAddresses.isWanted(context, written)
        && RowAddresses.of(table, row) instanceof Expr address) {
      added.add(Computed.fresh(RowAddresses.NAME, address));
    }
    Plan plan = Plan.extend(rows.plan(), added);
    List<Range.Field> fields = new ArrayList<>(range.fields().subList(0, row.size()));
    plan.columns().stream()
        .skip(row.size())
        .forEach(
            column -> fields.add(new Range.Field(column.name(), column, Range.Visibility.NAMED)));
    return new Input(plan, new Range(range.path(), fields, range.methods(), range.whole()));
  }

  /** Text that lacks the word cannot name the column, which keeps it out of nearly every plan. */
  private static boolean isWanted(Context context, Table table, Name written, String column) {
    if (!context.has(Language.Trait.POSTGRES_CATALOG) || table.column(column).isPresent()) {
      return false;
    }
    String text = written.position().source().text();
    return text.contains(column) || text.contains(column.toUpperCase(Locale.ROOT));
  }
}
