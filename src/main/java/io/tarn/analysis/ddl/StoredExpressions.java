package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.dml.TableCode;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.TableDefinitionError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expressions that a table holds: defaults, checks, index filters and computed columns. */
public final class StoredExpressions {
  private StoredExpressions() {}

  /** A constraint's expression, if it has one. */
  public static @Nullable Code of(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Default fallback -> fallback.value();
      case Constraint.Check check -> check.condition();
      case Constraint.Index index -> index.filter();
      case Constraint.ForeignKey _ -> null;
    };
  }

  /** Whether a constraint of a table is on a column, or reads it. */
  public static boolean uses(Table table, Constraint constraint, TableColumn column) {
    return switch (constraint) {
      case Constraint.Default fallback -> fallback.column() == column.id();
      case Constraint.Check check -> columnsIn(table, check.condition()).contains(column);
      case Constraint.ForeignKey key -> key.columns().contains(column.id());
      case Constraint.Index index ->
          index.columns().contains(column.id())
              || index.layout().included().contains(column.id())
              || Stream.concat(
                      Stream.ofNullable(index.filter()), index.layout().expressions().stream())
                  .anyMatch(code -> columnsIn(table, code).contains(column));
    };
  }

  /** The columns of a table that one of its expressions reads. */
  public static List<TableColumn> columnsIn(Table table, Code code) {
    Expression tree = parse(table, code);
    return table.columns().stream().filter(column -> mentions(tree, column)).toList();
  }

  /**
   * A table's rows, in which each computed column whose value can change while its row does not is
   * computed afresh.
   */
  public static Plan current(Context context, Table table, Plan rows) {
    List<Computed> outputs = new ArrayList<>(Computed.passing(rows.columns()));
    for (int place = 0; place < table.columns().size(); place++) {
      TableColumn column = table.columns().get(place);
      if (varying(context, table, column, rows.columns()) instanceof Expr value) {
        outputs.set(place, Computed.fresh(column.name(), value));
      }
    }
    return Computed.columnsOf(outputs).equals(rows.columns())
        ? rows
        : new Plan.Project(rows, outputs);
  }

  static boolean varies(Context context, Table table, TableColumn column) {
    return varying(context, table, column, Plan.Scan.of(table).values()) != null;
  }

  private static @Nullable Expr varying(
      Context context, Table table, TableColumn column, List<Column> row) {
    return column.computed() != null
            && !column.persisted()
            && new TableCode(context, table).computed(column.computed(), column.type(), row)
                instanceof Expr value
            && varies(value)
        ? value
        : null;
  }

  static boolean varies(Expr value) {
    Contents contents = Contents.of(value);
    return contents.isVolatile()
        || contents
            .exprs()
            .anyMatch(part ->
                part instanceof Expr.SessionCall
                    || (part instanceof Expr.RoutineCall(Routine routine, _, _)
                        && !isDeterministic(routine)));
  }

  /**
   * A user's function counts as deterministic only if it is bound to its schema, and reads neither
   * a table nor a clock.
   */
  public static boolean isDeterministic(Routine routine) {
    return Modules.has(routine, "schemabinding")
        && Nodes.within(Definitions.of(routine, routine.code())).stream()
            .noneMatch(node ->
                node instanceof FromItem.Named
                    || node instanceof Expression.SystemVariable
                    || (node instanceof Expression.Call call
                        && call.arguments().isEmpty()
                        && !call.star()));
  }

  public static Expression parse(Table table, Code code) {
    Source source = new Source(table.name(), code.text());
    boolean isCondition =
        table.constraints().stream()
            .anyMatch(constraint ->
                !(constraint instanceof Constraint.Default) && code.equals(of(constraint)));
    return isCondition
        ? Parser.condition(code.dialect(), source)
        : Parser.expression(code.dialect(), source);
  }

  public static boolean mentions(Object tree, TableColumn column) {
    List<Expression> dateParts =
        Nodes.within(tree, Expression.Call.class).stream()
            .filter(StoredExpressions::startsWithDatePart)
            .map(call -> call.arguments().getFirst())
            .toList();
    return Nodes.within(tree, Expression.Reference.class).stream()
        .anyMatch(reference ->
            reference.name().last().equalsIgnoreCase(column.name())
                && !dateParts.contains(reference));
  }

  /** In {@code DATEPART(year, day)}, only the second word can be a column. */
  private static boolean startsWithDatePart(Expression.Call call) {
    return call.name().qualifier().isEmpty()
        && switch (call.name().last().toLowerCase(Locale.ROOT)) {
          case "datepart", "datename", "datetrunc" -> call.arguments().size() == 2;
          case "dateadd", "datediff", "datediff_big", "date_bucket" -> call.arguments().size() > 2;
          default -> false;
        };
  }

  /** A binder for an expression that the running statement gives to a table. */
  static ExpressionBinder binder(Context context, Table table, List<Column> row) {
    return new TableCode(context, table).binder(context.language().dialect(), row);
  }

  static void refuseSubqueries(Expression expression) {
    for (Query query : Nodes.within(expression, Query.class)) {
      throw TableDefinitionError.SUBQUERY_IN_DEFINITION.error().at(query.position());
    }
  }
}
