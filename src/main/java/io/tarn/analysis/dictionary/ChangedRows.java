package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;

/** The function {@code tarn.changes(table, from [, to])}. */
final class ChangedRows {
  private static final String KIND = "change_type";

  private ChangedRows() {}

  static Plan bind(ExpressionBinder binder, Name function, List<Expression> arguments) {
    Context context = binder.context();
    if (arguments.size() < 2 || arguments.size() > 3) {
      throw TypeError.ARGUMENT_COUNT.error(function, "2 or 3").at(function.position());
    }
    if (!(arguments.getFirst() instanceof Expression.Literal literal)) {
      throw GeneralError.UNSUPPORTED
          .error("a table's name in " + function + " that is not a literal")
          .at(arguments.getFirst().position());
    }
    Table table =
        context
            .names()
            .table(
                new Name(
                    Parser.name(context.language().dialect(), literal.text()).parts(),
                    literal.position()));
    context.permits().require(Privilege.SELECT, table);
    if (table.kind() != Table.Kind.STORED || table.isPartitioned()) {
      throw GeneralError.UNSUPPORTED
          .error("the changes of a temporary or partitioned table")
          .at(literal.position());
    }
    Expr from = point(binder, arguments.get(1));
    Expr to =
        arguments.size() == 3 ? point(binder, arguments.getLast()) : Expr.nullOf(Type.Int.INT64);
    Plan lost = rows(table, from, to, false);
    return new Plan.UnionAll(
        lost.columns().stream().map(Column::copy).toList(),
        List.of(lost, rows(table, from, to, true)));
  }

  /** A number is a snapshot's id, and anything else a time. */
  private static Expr point(ExpressionBinder binder, Expression written) {
    Expr value = binder.bind(written);
    if (!Contents.of(value).freeColumns().isEmpty()) {
      throw TypeError.ARGUMENT_READS_ROWS.error("TARN.CHANGES").at(written.position());
    }
    boolean isId =
        Numbers.isExact(value.type())
            || value.type() == Type.Simple.NUMBER
            || value.type() == Type.Simple.NULL;
    return binder
        .context()
        .rules()
        .convert(value, isId ? Type.Int.INT64 : new Type.Timestamp(6), TypeRules.Conversion.CAST);
  }

  private static Plan rows(Table table, Expr from, Expr to, boolean gained) {
    Plan rows = new Plan.Changes(table, Plan.Scan.of(table).values(), from, to, gained);
    return Plan.extend(
        rows,
        List.of(
            Computed.fresh(
                KIND, new Expr.Constant(gained ? "insert" : "delete", Type.Text.varchar(6)))));
  }
}
