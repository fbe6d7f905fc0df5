package io.tarn.analysis.tsql.system;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.ProcedureError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds DBCC CHECKIDENT. */
final class IdentityCheck {
  private static final String COMPLETED =
      "DBCC execution completed. If DBCC printed error messages, contact your system administrator.";

  private final ProcedureCall call;
  private final Table table;
  private final TableColumn column;
  private final Counter counter;
  private final @Nullable BigDecimal current;

  private IdentityCheck(ProcedureCall call, Table table, TableColumn column) {
    this.call = call;
    this.table = table;
    this.column = column;
    this.counter = Objects.requireNonNull(column.identity());
    call.session().rights().require(Privilege.ALTER, table);
    this.current = call.session().currentValue(table);
  }

  static Command bind(ProcedureCall call) {
    String written = call.required("table");
    if (!(Inventory.parse(written) instanceof Name name
        && call.context().names().find(name, Namespace.OBJECT) instanceof Table table)) {
      throw ProcedureError.NO_TABLE_TO_CHECK.error(written);
    }
    IdentityCheck check =
        new IdentityCheck(
            call,
            table,
            table.columns().stream()
                .filter(column -> column.identity() != null)
                .findFirst()
                .orElseThrow(() -> ProcedureError.NO_IDENTITY_TO_CHECK.error(table.name())));
    return switch (call.word("action")) {
      case "[noreseed]" -> check.compare(false);
      case "", "[reseed]" ->
          call.text("value") == null ? check.compare(true) : check.reseed(call.number("value"));
      default -> throw call.invalid("action");
    };
  }

  /**
   * The new value is the next one only in a table that has given none since it was created or
   * truncated.
   */
  private Command reseed(long value) {
    if (value < counter.minimum() || value > counter.maximum()) {
      throw call.invalid("value");
    }
    return reporting("", new DefinitionCommand.Restart(table, value, current != null));
  }

  /** Reports the furthest value in the column, and may move a counter that is behind it. */
  private Command compare(boolean corrects) {
    Plan.Scan scan = Plan.Scan.of(table);
    Expr value =
        call.context()
            .rules()
            .convert(
                scan.values().get(table.columns().indexOf(column)),
                Type.Int.INT64,
                TypeRules.Conversion.CAST);
    Computed furthest =
        Computed.fresh(
            "",
            Expr.Aggregate.of(
                counter.step() > 0 ? AggregateFunction.MAX : AggregateFunction.MIN,
                Type.Int.INT64,
                value));
    return new Command.Late(
        List.of(
            new Expr.Subquery(
                new Plan.Aggregate(scan, List.of(), List.of(), List.of(furthest)), Type.Int.INT64)),
        values -> {
          Long found = (Long) values.getFirst().value();
          boolean behind =
              found != null
                  && (current == null
                      || (counter.step() > 0
                          ? found > current.longValue()
                          : found < current.longValue()));
          return Deferred.of(
              reporting(
                  ", current column value '" + Objects.toString(found, "NULL") + "'",
                  corrects && behind && found != null
                      ? new DefinitionCommand.Restart(table, found, true)
                      : Command.NOTHING));
        });
  }

  private Command reporting(String more, Command work) {
    Stream<Command> messages =
        Stream.of(
                "Checking identity information: current identity value '"
                    + Objects.toString(current, "NULL")
                    + "'"
                    + more
                    + ".",
                COMPLETED)
            .filter(_ -> call.word("quiet").isEmpty())
            .map(text -> new Command.Print(Expr.string(text)));
    return new Command.Steps(Stream.concat(Stream.of(work), messages).map(Deferred::of).toList());
  }
}
