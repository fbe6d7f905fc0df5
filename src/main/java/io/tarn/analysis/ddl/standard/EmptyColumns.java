package io.tarn.analysis.ddl.standard;

import io.tarn.ir.error.StatementError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;

/**
 * The changes of type that Oracle makes only to a column with no values, since they might change
 * some.
 */
final class EmptyColumns {
  private EmptyColumns() {}

  static Command check(Table table, TableColumn column, Type target) {
    Type type = column.type();
    if (holdsAll(target, type)) {
      return Command.NOTHING;
    }
    Plan.Scan scan = Plan.Scan.of(table);
    StatementError error =
        Numbers.isNumber(type) && Numbers.isNumber(target)
            ? StatementError.NARROWED_WITH_VALUES
            : StatementError.RETYPED_WITH_VALUES;
    return new DefinitionCommand.Verify(
        new Plan.Filter(
            scan,
            new Expr.Not(new Expr.IsNull(scan.values().get(table.columns().indexOf(column))))),
        error::error);
  }

  /** Text may be shortened, which then fails for a value that is too long. */
  private static boolean holdsAll(Type target, Type type) {
    return switch (target) {
      case Type.Text _ -> type instanceof Type.Text;
      case Type.Binary _ -> type instanceof Type.Binary;
      case Type.Simple.NUMBER -> type.equals(target) || Numbers.isExact(type);
      case Type.Decimal wider when Numbers.isExact(type) ->
          wider.scale() >= Numbers.asDecimal(type).scale()
              && wider.precision() - wider.scale()
                  >= Numbers.asDecimal(type).precision() - Numbers.asDecimal(type).scale();
      case Type.Timestamp finer when type instanceof Type.Timestamp old ->
          finer.scale() >= old.scale();
      default -> target.equals(type);
    };
  }
}
