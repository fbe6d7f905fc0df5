package io.tarn.engine.duckdb;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the leaves of a plan. */
final class SourceWriter {
  /** More constant rows than this are handed over as vectors, which is faster than parsing them. */
  private static final int MOST_WRITTEN_ROWS = 16;

  private final PlanWriter plans;
  private final ExprWriter exprs;
  private final Callbacks.Lease callbacks;
  private final TextReading text;

  SourceWriter(PlanWriter plans, ExprWriter exprs, Callbacks.Lease callbacks, TextReading text) {
    this.text = text;
    this.plans = plans;
    this.exprs = exprs;
    this.callbacks = callbacks;
  }

  /** Rows of no columns. */
  Select oneRow(int times) {
    return times == 1 ? new Select() : plans.named("range(" + times + ")", List.of());
  }

  Select values(Plan.Values values, Scope outer) {
    List<Column> columns = values.columns();
    List<List<Expr>> rows = values.rows();
    if (columns.isEmpty()) {
      return oneRow(rows.size());
    }
    if (rows.isEmpty()) {
      String nulls = SqlText.list(columns, column -> Sql.literal(null, column.type()));
      return plans.named("(SELECT " + nulls + " WHERE FALSE)", columns);
    }
    if (rows.size() > MOST_WRITTEN_ROWS && rows.stream().allMatch(SourceWriter::areConstant)) {
      return supplied(columns, () -> rows.stream().map(SourceWriter::constants).iterator());
    }
    String written =
        SqlText.list(rows, row -> "(" + SqlText.list(row, e -> exprs.write(e, outer)) + ")");
    return plans.named("(VALUES " + written + ")", columns);
  }

  private static boolean areConstant(List<Expr> values) {
    return values.stream().allMatch(value -> value instanceof Expr.Constant);
  }

  private static @Nullable Object[] constants(List<Expr> values) {
    return values.stream().map(value -> ((Expr.Constant) value).value()).toArray();
  }

  private Select supplied(List<Column> columns, Iterable<@Nullable Object[]> rows) {
    Select select = plans.named(callbacks.rows(Carrier.of(columns), rows), columns);
    for (Column column : columns) {
      String carried = Objects.requireNonNull(select.columns.get(column));
      select.compute(column, Carrier.of(column.type()).inward(carried));
    }
    return select;
  }

  Select call(Plan.TableCall call, Scope outer) {
    String template = call.function().duckDb().templateFor(call);
    if (template != null) {
      return plans.named(exprs.fillQuery(template, call.arguments(), outer), call.columns());
    }
    TableFunction.RowsBody body = call.function().java().bodyFor(call);
    if (areConstant(call.arguments()) && !call.columns().isEmpty()) {
      return supplied(call.columns(), () -> body.apply(constants(call.arguments())).iterator());
    }
    return unnested(call, body, outer);
  }

  /** DuckDB's Java table functions take only constants, so a scalar gives all the rows as JSON. */
  private Select unnested(Plan.TableCall call, TableFunction.RowsBody body, Scope outer) {
    List<Carrier> carriers = Carrier.of(call.columns());
    ScalarFunction json =
        ScalarFunction.of(call.function().name(), values -> json(body.apply(values), carriers))
            .acceptingNulls();
    String rows = exprs.write(new Expr.Call(json, call.arguments(), Type.STRING), outer);
    String alias = plans.alias();
    Select select = new Select();
    select.from =
        "(SELECT unnest(from_json(" + rows + ", '[[\"VARCHAR\"]]')) AS fields) AS " + alias;
    for (int i = 0; i < carriers.size(); i++) {
      Carrier carrier = carriers.get(i);
      String field = Sql.cast(alias + ".fields[" + (i + 1) + "]", carrier.vector);
      select.compute(call.columns().get(i), carrier.inward(field));
    }
    return select;
  }

  private static String json(List<@Nullable Object[]> rows, List<Carrier> carriers) {
    var table = JsonNodeFactory.instance.arrayNode();
    for (@Nullable Object[] row : rows) {
      var fields = table.addArray();
      for (int i = 0; i < carriers.size(); i++) {
        Object value = row[i];
        fields.add(value == null ? null : Sql.spelling(carriers.get(i).carried(value)));
      }
    }
    return table.toString();
  }

  Select textFiles(Plan.TextFiles files) {
    return text.directly(files, plans.alias()) instanceof Select direct
        ? direct
        : supplied(files.columns(), files.records());
  }

  Select held(Plan.Held held) {
    String alias = plans.alias();
    Select select = new Select();
    select.from = ((HeldTable) held.relation()).name() + " AS " + alias;
    for (int i = 0; i < held.values().size(); i++) {
      select.columns.put(held.values().get(i), alias + "." + HeldTable.column(i));
    }
    if (held.position() != null) {
      select.columns.put(held.position(), alias + ".rowid");
    }
    return select;
  }
}
