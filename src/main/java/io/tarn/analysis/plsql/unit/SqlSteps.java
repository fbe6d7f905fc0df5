package io.tarn.analysis.plsql.unit;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.block.Reports;
import io.tarn.analysis.program.Statements;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitStep;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compiles the statements that run SQL, whether it is written out or is dynamic. */
final class SqlSteps {
  private static final Expr COUNT =
      Reports.effect(
              "count_implicit",
              (session, _) -> {
                session.implicitCursor().count(session.sqlRowCount());
                return null;
              })
          .call(Type.Simple.NULL);

  private static final Expr COUNT_NONE =
      Reports.effect(
              "clear_implicit",
              (session, _) -> {
                session.implicitCursor().count(0);
                return null;
              })
          .call(Type.Simple.NULL);

  private static final SessionFunction FAILED =
      Reports.effect(
          "fail_implicit",
          (session, a) -> {
            SqlException error = (SqlException) Objects.requireNonNull(a[0]);
            if (error.condition() == BlockError.SEVERAL_ROWS_FOR_INTO) {
              session.implicitCursor().countFailure(error, 1);
            } else if (error.condition() == BlockError.NO_ROW_FOR_INTO
                || error.wording().postgresState().startsWith("23")) {
              session.implicitCursor().countFailure(error, 0);
            }
            return null;
          });

  private final UnitCode out;

  SqlSteps(UnitCode out) {
    this.out = out;
  }

  /** Compiles the start of a handler, whose error may be that of a statement. */
  void noteFailure(Expr.Variable error) {
    out.effect(_ -> FAILED.call(Type.Simple.NULL, error));
  }

  void run(UnitStep.Sql step) {
    Statement statement = step.statement();
    if (statement instanceof Statement.Select && step.into() == null) {
      throw Mistakes.of(428, "an INTO clause is expected in this SELECT statement");
    }
    counted(step, step.into(), statement instanceof Statement.Select || statement instanceof Dml);
  }

  void execute(UnitStep.Execute step) {
    counted(step, step.into(), true);
  }

  private void counted(Statement step, UnitStep.@Nullable Into into, boolean hasRows) {
    Destination destination = into == null ? null : new Destination(out, into);
    perform(step, destination);
    out.effect(_ -> hasRows ? COUNT : COUNT_NONE);
    if (destination != null) {
      destination.finish();
    }
  }

  /**
   * Compiles the statement itself, which is a {@link UnitStep.Sql} or a {@link UnitStep.Execute}.
   */
  void perform(Statement step, @Nullable Destination destination) {
    out.run(later -> {
      Command source =
          step instanceof UnitStep.Sql sql
              ? bind(later, sql.statement())
              : DynamicSql.call(later, (UnitStep.Execute) step);
      if (destination == null) {
        return source;
      }
      boolean isChange =
          step instanceof UnitStep.Sql sql && !(sql.statement() instanceof Statement.Select);
      Delivery.Sink sink =
          destination.sink(
              later,
              isChange
                  || !(step instanceof UnitStep.Sql sql)
                  || !isBulk(sql)
                  || CursorSteps.locks(sql.statement()),
              isChange ? Delivery.Expectation.AT_MOST_ONE : Delivery.Expectation.EXACTLY_ONE,
              tooMany ->
                  step instanceof UnitStep.Execute
                      ? UnitError.NOT_IN_SELECT_LIST.error()
                      : (tooMany ? UnitError.TOO_FEW_TARGETS : UnitError.TOO_MANY_TARGETS).error());
      if (source instanceof Command.Query(Plan rows)) {
        // A mistake in the number or the types of the places is found before anything runs.
        var _ =
            sink instanceof Delivery.IntoVariables into
                ? into.assignments().apply(rows.columns())
                : ((Delivery.IntoResult) sink).conversion().apply(rows.columns());
      }
      return new Delivery(source, sink);
    });
  }

  private static boolean isBulk(UnitStep.Sql step) {
    return step.into() != null && step.into().bulk();
  }

  private static Command bind(Context context, Statement statement) {
    UnitScope scope = (UnitScope) context.variables();
    Expression where =
        statement instanceof Dml.Update update
            ? update.where()
            : statement instanceof Dml.Delete delete ? delete.where() : null;
    if (where instanceof Expression.CurrentOf(var cursor, Position position)) {
      Symbol.Variable variable =
          CursorSteps.variable(context, Chain.dotted(cursor.name(), position));
      scope = scope.seenByOthers(cursor.name(), variable.slot(context).slot());
    }
    return Statements.bind(
        context.seeing(scope).procedural(false),
        statement instanceof Dml.Update update ? spread(context, update) : statement);
  }

  /** SET ROW gives each column a field of its record. */
  private static Dml.Update spread(Context context, Dml.Update update) {
    if (!(update.assignments().getFirst().value()
            instanceof Expression.AllFields(Expression record, Position position))
        || !(update.change().target() instanceof FromItem.Named table)) {
      return update;
    }
    List<Type.Field> columns =
        ((Type.Row) DeclaredTypes.ofRelation(context, table.name()).type()).fields();
    if (!(Computing.value(context, record).type() instanceof Type.Row row)
        || row.fields().size() != columns.size()) {
      throw Mistakes.wrongType().at(position);
    }
    List<Dml.Assignment> assignments =
        Streams.zip(
                columns.stream(),
                row.fields().stream(),
                (column, field) ->
                    new Dml.Assignment(
                        null,
                        Name.of(column.name(), position),
                        null,
                        new Expression.FieldOf(record, field.name(), position),
                        position))
            .toList();
    return new Dml.Update(
        update.change(), assignments, update.from(), update.where(), update.position());
  }
}
