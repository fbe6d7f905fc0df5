package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.program.CurrentRow;
import io.tarn.analysis.query.CommonTable;
import io.tarn.analysis.query.CommonTables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.FilteredRows;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE and DELETE, whose target may be one of the tables of a FROM clause. */
final class Updates {
  private final Context context;
  private final Dml.Change change;
  private final Scope outer;

  /** The rows that a statement considers, and which part of them is its target. */
  private record Found(Destination destination, Plan rows, List<Range> ranges) {
    List<Range> others() {
      return ranges.stream().filter(range -> !range.equals(destination.range())).toList();
    }
  }

  Updates(Context context, Dml.Change change, Scope around) {
    this.context = context;
    this.change = change;
    context.noteRemoval();
    this.outer = CommonTables.declare(context, change.with(), change.options(), around);
  }

  Write update(Dml.Update update) {
    Set<Trigger.Event> events = Set.of(Trigger.Event.UPDATE);
    Found found =
        find(update.from(), events, Assignments.columnsOf(update.assignments()), reading(update));
    WriteBuilder builder =
        new WriteBuilder(
            context, found.destination(), "UPDATE", events, change.outputs(), found.others());
    builder.logErrors(change.logging());
    boolean takesAny = context.has(Language.Trait.UPDATE_TAKES_ANY_MATCH);
    Input chosen = chosen(found, update.where(), update.assignments(), takesAny);
    ExpressionBinder binder = new ExpressionBinder(context, outer.nested(chosen.ranges()));
    Assignments assignments = new Assignments(found.destination(), binder, update.assignments());
    if (!takesAny) {
      builder.add(Write.Trait.REPEATS_FAIL);
    }
    Plan rows = assignments.update(chosen.plan(), builder);
    return builder.build(
        update.where() instanceof Expression.CurrentOf(Control.CursorName cursor, _)
                && !context.has(Language.Trait.NAMED_CURSORS)
            ? CurrentRow.following(context, cursor, rows, found.destination().table())
            : rows);
  }

  Write delete(Dml.Delete delete) {
    Set<Trigger.Event> events = Set.of(Trigger.Event.DELETE);
    Found found =
        find(delete.from(), events, List.of(), Stream.ofNullable(delete.where()).toList());
    WriteBuilder builder =
        new WriteBuilder(
            context, found.destination(), "DELETE", events, change.outputs(), found.others());
    builder.logErrors(change.logging());
    // Removing a row twice does no harm, unless rows are counted off.
    boolean once =
        !builder.needsOnlyIds()
            || change.top() != null
            || !context.setting(Setting.ROW_LIMIT).equals(0L);
    return builder.build(builder.deleting(chosen(found, delete.where(), List.of(), once).plan()));
  }

  private Input chosen(
      Found found, @Nullable Expression where, List<Dml.Assignment> readers, boolean once) {
    List<Range> ranges = found.ranges();
    Plan rows = found.destination().carry(found.rows());
    Column rowId = found.destination().rowId();
    boolean isJoined = rowId != null && Lineage.isJoined(rows, rowId);
    if (where instanceof Expression.CurrentOf(Control.CursorName cursor, _)) {
      rows =
          CurrentRow.of(
              context, cursor, rows, found.destination().table(), found.destination().old());
    } else if (context.has(Language.Trait.PSEUDOCOLUMNS)) {
      Input filtered = new FilteredRows(context, outer, where).of(new Input(rows, ranges), readers);
      rows = filtered.plan();
      ranges = filtered.ranges();
    } else if (where != null) {
      rows =
          new Plan.Filter(
              rows, new ExpressionBinder(context, outer.nested(ranges)).condition(where));
    }
    if (isJoined && rowId != null) {
      rows = new Plan.Filter(rows, new Expr.Not(new Expr.IsNull(rowId)));
      rows = once ? firstOfEach(rows, found.destination().rowKey(context)) : rows;
    }
    return new Input(WriteBuilder.limited(context, rows, change.top(), outer), ranges);
  }

  /** Keeps one row for each value of a key. */
  static Plan.Filter firstOfEach(Plan rows, List<Expr> key) {
    Computed number =
        Computed.fresh(
            "",
            new Expr.Window(
                Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
                key,
                List.of(),
                null));
    return new Plan.Filter(
        new Plan.Window(rows, List.of(number)),
        new Expr.Compare(Comparison.EQUAL, number.column(), Expr.bigint(1)));
  }

  /**
   * The parts of an UPDATE that may read its target. A compound assignment reads its own column.
   */
  private static List<?> reading(Dml.Update update) {
    return List.of(
        Stream.ofNullable(update.where()).toList(),
        update.assignments().stream()
            .map(each -> each.operator() == null ? each.value() : each)
            .toList());
  }

  private Found find(
      List<FromItem> from, Set<Trigger.Event> events, List<Name> written, List<?> clauses) {
    FromItem match =
        context.has(Language.Trait.TARGET_STANDS_APART)
            ? null
            : match(from.stream().flatMap(Updates::leaves).toList());
    FromItem item = match == null ? change.target() : match;
    if (match == null) {
      context.uses().expectTarget(item, events);
    }
    Input all =
        FromBinder.around(context, item)
            .bind(
                match == null ? Stream.concat(Stream.of(item), from.stream()).toList() : from,
                outer);
    Range range = Objects.requireNonNull(Scope.EMPTY.nested(all.ranges()).range(exposedName(item)));
    context
        .uses()
        .readTarget(
            context,
            item,
            range,
            List.of(clauses, from, change.outputs().stream().map(Dml.Output::items).toList()));
    return new Found(
        ExpressionBinder.at(
            change.target().position(),
            () -> Destination.of(context, item, range, all.plan(), events, written)),
        all.plan(),
        all.ranges());
  }

  /**
   * The item that the target names: by its alias, or as the same table. Of several uses of that
   * table, it is the one with no alias.
   */
  private @Nullable FromItem match(List<FromItem> items) {
    FromItem target = change.target();
    for (FromItem item : items) {
      if (alias(item) instanceof FromItem.Alias alias
          && target instanceof FromItem.Named named
          && named.name().qualifier().isEmpty()
          && alias.name().equalsIgnoreCase(named.name().last())) {
        return item;
      }
    }
    List<FromItem> same =
        alias(target) != null || items.isEmpty()
            ? List.of()
            : items.stream().filter(item -> meaning(item).equals(meaning(target))).toList();
    if (same.size() < 2) {
      return same.isEmpty() ? null : same.getFirst();
    }
    return same.stream()
        .filter(item -> alias(item) == null)
        .findFirst()
        .orElseThrow(() ->
            ChangeError.AMBIGUOUS_TARGET
                .error(String.join(".", exposedName(target)))
                .at(target.position()));
  }

  /** Something that is equal for the items that read one table, view or common table. */
  private Object meaning(FromItem item) {
    return switch (item) {
      case FromItem.TableVariable variable -> variable.name().toLowerCase(Locale.ROOT);
      case FromItem.Named named
          when outer.commonTable(context, named.name()) instanceof CommonTable common ->
          common;
      case FromItem.Named named
          when context.names().object(named.name()) instanceof CatalogObject object ->
          object.id();
      default -> item;
    };
  }

  private static Stream<FromItem> leaves(FromItem item) {
    return item instanceof FromItem.Join join
        ? Stream.concat(leaves(join.left()), leaves(join.right()))
        : Stream.of(item);
  }

  private static FromItem.@Nullable Alias alias(FromItem item) {
    return switch (item) {
      case FromItem.Named named -> named.alias();
      case FromItem.TableVariable variable -> variable.alias();
      case FromItem.Derived derived -> derived.alias();
      case FromItem.TableFunction function -> function.alias();
      default -> null;
    };
  }

  private static List<String> exposedName(FromItem item) {
    if (alias(item) instanceof FromItem.Alias alias) {
      return List.of(alias.name());
    }
    return switch (item) {
      case FromItem.Named named -> named.name().parts();
      case FromItem.TableVariable variable -> List.of(variable.name());
      default -> throw GeneralError.UNSUPPORTED.error("this kind of target").at(item.position());
    };
  }
}
