package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.lake.Rowsets;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: its joins, and through {@link Sources} what they join. */
public final class FromBinder {
  private final Context context;
  private final Function<FromItem, @Nullable Input> prepared;

  public FromBinder(Context context) {
    this(context, _ -> null);
  }

  /**
   * Lets the caller bind some items itself, as DML does with its target; null leaves one to this
   * binder.
   */
  public FromBinder(Context context, Function<FromItem, @Nullable Input> prepared) {
    this.context = context;
    this.prepared = prepared;
  }

  /** A binder for a change's clauses. In PostgreSQL, no entry of WITH can hide the target. */
  public static FromBinder around(Context context, FromItem target) {
    boolean stored = context.has(Language.Trait.TARGET_STANDS_APART);
    return new FromBinder(
        context,
        item ->
            stored && item.equals(target) ? new FromBinder(context).bind(item, Scope.EMPTY) : null);
  }

  public Input bind(List<FromItem> items, Scope outer) {
    Input all = null;
    for (FromItem item : items) {
      Input next = bind(item, outer, all == null ? List.of() : all.ranges());
      all =
          all == null
              ? next
              : new Input(
                  inner(all, next, Expr.TRUE, mayLookLeft(item) && reads(next, all)),
                  together(all, next, item.position()));
    }
    return all == null ? Input.NONE : all;
  }

  public Input bind(FromItem item, Scope outer) {
    return bind(item, outer, List.of());
  }

  /** The ranges are those to the item's left, which only its lateral parts see. */
  Input bind(FromItem item, Scope outer, List<Range> beside) {
    try {
      Input given = prepared.apply(item);
      return given == null ? translate(item, outer, beside) : given;
    } catch (SqlException e) {
      throw e.at(item.position());
    }
  }

  private boolean mayLookLeft(FromItem item) {
    return switch (item) {
      case FromItem.Lateral _, FromItem.RowsFrom _ -> true;
      case FromItem.TableFunction function ->
          context.has(Language.Trait.ROWS_ARE_VALUES)
              || context.language().units() != null
              || DocumentCalls.isUnnest(function);
      case FromItem.Aliased aliased -> mayLookLeft(aliased.join());
      case FromItem.Join join -> mayLookLeft(join.left()) || mayLookLeft(join.right());
      default -> false;
    };
  }

  private static boolean reads(Input right, Input left) {
    return !Collections.disjoint(
        Contents.of(right.plan()).freeColumns(), new HashSet<>(left.plan().columns()));
  }

  private Input translate(FromItem item, Scope outer, List<Range> beside) {
    Scope lateral = beside.isEmpty() ? outer : outer.nested(beside);
    Sources sources = new Sources(context, outer);
    return switch (item) {
      case FromItem.Named named -> sources.named(named);
      case FromItem.TableVariable variable -> sources.variable(variable);
      case FromItem.Derived derived -> sources.derived(derived);
      case FromItem.Changed changed -> sources.changed(changed);
      case FromItem.TableFunction function ->
          (mayLookLeft(function) ? new Sources(context, lateral) : sources).function(function);
      case FromItem.RowsFrom functions -> new FunctionRows(context, lateral).bind(functions);
      case FromItem.Lateral(var subquery, _) -> new Sources(context, lateral).derived(subquery);
      case FromItem.Sampled(var table, var percent, _) ->
          sources.sampled(bind(table, outer), percent);
      case FromItem.Aliased(var join, var alias, _) -> {
        Input joined = bind(join, outer, beside);
        yield new Input(
            joined.plan(),
            new Range(List.of(), Range.shown(joined.ranges()), Range.Methods.NONE).loosely(alias));
      }
      case FromItem.Rowset rowset -> FileTexts.read(context, Rowsets.bind(context, rowset));
      case FromItem.Join join when PartitionedJoins.isOne(join) ->
          PartitionedJoins.bind(context, join, outer);
      case FromItem.Partitioned _ ->
          throw GeneralError.UNSUPPORTED.error(
              "PARTITION BY, except on the optional side of LEFT or RIGHT JOIN … ON");
      case FromItem.Join join -> join(join, outer, beside);
      case FromItem.Pivot pivot ->
          new Pivots(context, bind(pivot.input(), outer), outer).pivot(pivot);
      case FromItem.Unpivot unpivot ->
          new Pivots(context, bind(unpivot.input(), outer), outer).unpivot(unpivot);
      case FromItem.Unsupported(var feature, _) -> throw GeneralError.UNSUPPORTED.error(feature);
    };
  }

  private Input join(FromItem.Join join, Scope outer, List<Range> beside) {
    Input left = side(bind(join.left(), outer, beside), join, FromItem.Join.Kind.RIGHT);
    Input right =
        applies(join)
            ? bind(join.right(), outer.nested(left.ranges()))
            : bind(
                join.right(),
                outer,
                Stream.concat(beside.stream(), left.ranges().stream()).toList());
    right = side(right, join, FromItem.Join.Kind.LEFT);
    List<Range> ranges = together(left, right, join.right().position());
    if (context.has(Language.Trait.STANDARD_JOINS) && (join.natural() || !join.using().isEmpty())) {
      CommonColumns common = new CommonColumns(context, join, left, right);
      return common.merge(joined(join, left, right, ranges, common.condition()));
    }
    Expr on =
        join.on() == null
            ? shared(join, left, right)
            : new ExpressionBinder(context, outer.nested(ranges))
                .in("JOIN conditions")
                .condition(join.on(), "JOIN/ON");
    return joined(join, left, right, ranges, on);
  }

  private static boolean applies(FromItem.Join join) {
    return join.kind() == FromItem.Join.Kind.CROSS_APPLY
        || join.kind() == FromItem.Join.Kind.OUTER_APPLY;
  }

  private Input joined(FromItem.Join join, Input left, Input right, List<Range> ranges, Expr on) {
    boolean applies = applies(join) || (mayLookLeft(join.right()) && reads(right, left));
    if (applies
        && (join.kind() == FromItem.Join.Kind.RIGHT || join.kind() == FromItem.Join.Kind.FULL)) {
      throw ClauseError.LATERAL_OUTER_JOIN.error();
    }
    if (applies
        && on.equals(Expr.TRUE)
        && right.plan() instanceof Plan.Project(Plan input, var outputs)
        && input.equals(Plan.ONE_ROW)) {
      // This only names values, which are computed for each row, even if they do not depend on it.
      return new Input(Plan.extend(left.plan(), outputs), ranges);
    }
    boolean lateral = applies && reads(right, left);
    return switch (join.kind()) {
      case INNER, CROSS, CROSS_APPLY -> new Input(inner(left, right, on, lateral), ranges);
      case LEFT, OUTER_APPLY ->
          new Input(
              new Plan.Join(Plan.JoinKind.LEFT, left.plan(), right.plan(), on, lateral), ranges);
      case RIGHT ->
          new Input(
              new Plan.Join(Plan.JoinKind.RIGHT, left.plan(), right.plan(), on, false), ranges);
      case FULL ->
          new Input(
              new Plan.Join(Plan.JoinKind.FULL, left.plan(), right.plan(), on, false), ranges);
      case LEFT_SEMI -> filtered(Plan.JoinKind.SEMI, left, right, on);
      case LEFT_ANTI -> filtered(Plan.JoinKind.ANTI, left, right, on);
      case RIGHT_SEMI -> filtered(Plan.JoinKind.SEMI, right, left, on);
      case RIGHT_ANTI -> filtered(Plan.JoinKind.ANTI, right, left, on);
    };
  }

  private static Plan inner(Input left, Input right, Expr on, boolean lateral) {
    if (lateral && SetCalls.after(left.plan(), right.plan()) instanceof Plan rows) {
      return on.equals(Expr.TRUE) ? rows : new Plan.Filter(rows, on);
    }
    return new Plan.Join(Plan.JoinKind.INNER, left.plan(), right.plan(), on, lateral);
  }

  /**
   * Where a table's name stands for its row, that of a row which an outer join makes up is NULL.
   */
  private Input side(Input input, FromItem.Join join, FromItem.Join.Kind makingItUp) {
    boolean isOptional = join.kind() == makingItUp || join.kind() == FromItem.Join.Kind.FULL;
    return isOptional && context.has(Language.Trait.ROWS_ARE_VALUES) ? input.marked() : input;
  }

  private static Input filtered(Plan.JoinKind kind, Input kept, Input other, Expr on) {
    return new Input(new Plan.Join(kind, kept.plan(), other.plan(), on, false), kept.ranges());
  }

  /** Impala's USING is only a short way to write ON: both columns stay. */
  private Expr shared(FromItem.Join join, Input left, Input right) {
    List<Expr> tests = new ArrayList<>();
    for (String column : join.using()) {
      Name name = Name.of(column, join.position());
      Scope nearest = Scope.EMPTY.nested(List.of(left.ranges().getLast()));
      Column first =
          nearest.find(name) instanceof Column found
              ? found
              : Scope.EMPTY.nested(left.ranges()).require(name);
      tests.add(
          context
              .rules()
              .compare(Comparison.EQUAL, first, Scope.EMPTY.nested(right.ranges()).require(name)));
    }
    return Expr.and(tests);
  }

  /** The ranges of both inputs, whose names must differ. */
  public static List<Range> together(Input left, Input right, Position position) {
    for (Range added : right.ranges()) {
      if (!added.path().isEmpty()
          && left.ranges().stream()
              .anyMatch(range ->
                  range.isNamed(added.path())
                      || (!range.path().isEmpty() && added.isNamed(range.path())))) {
        throw QueryError.REPEATED_ALIAS
            .error(added.name())
            .withHint("Give each table its own alias.")
            .at(position);
      }
    }
    return Stream.concat(left.ranges().stream(), right.ranges().stream()).toList();
  }
}
