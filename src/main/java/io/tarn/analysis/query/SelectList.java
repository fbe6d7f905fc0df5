package io.tarn.analysis.query;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The bound entries of a select list or an OUTPUT clause, with each {@code *} written out. */
public record SelectList(List<Item> items) {
  /** One column of the result, or the value for a variable of that name. */
  public record Item(String name, Expr value, Position position) {}

  public static SelectList bind(List<SelectItem> written, ExpressionBinder binder) {
    List<Item> items = new ArrayList<>();
    for (SelectItem item : written) {
      switch (item) {
        case SelectItem.Star star
            when RowBinder.recordOf(binder, star) instanceof Expression.AllFields all ->
            items.addAll(new RowBinder(binder).fieldsOf(all));
        case SelectItem.Star star -> {
          List<Range.Field> fields = binder.scope().expand(star);
          if (fields.isEmpty()
              && (binder.scope().ranges().isEmpty()
                  || !binder.context().has(Language.Trait.LOOSE_COLUMN_NAMES))) {
            throw QueryError.STAR_WITHOUT_TABLE.error().at(star.position());
          }
          fields.forEach(
              field -> items.add(new Item(field.name(), field.column(), star.position())));
        }
        case SelectItem.Value(Expression.AllFields all, _, _, _) ->
            items.addAll(new RowBinder(binder).fieldsOf(all));
        case SelectItem.Value value -> {
          Expr bound = binder.bind(value.expression());
          items.add(new Item(name(value, bound, binder.context()), bound, value.position()));
        }
        case SelectItem.Assignment(var variable, var value, var position) ->
            items.add(new Item(variable, binder.bind(value), position));
      }
    }
    return new SelectList(items);
  }

  private static String name(SelectItem.Value item, Expr value, Context context) {
    if (item.alias() != null) {
      return item.alias();
    } else if (context.has(Language.Trait.NAMES_COLUMNS_BY_KIND)) {
      return ColumnNames.of(item.expression(), value);
    }
    if (item.expression() instanceof Expression.Reference reference) {
      return reference.name().last();
    }
    if (context.has(Language.Trait.NAMES_COLUMNS_IN_CAPITALS)) {
      return switch (item.expression()) {
        case Expression.NextValue _ -> "NEXTVAL";
        case Expression.CurrentValue _ -> "CURRVAL";
        default -> CharMatcher.whitespace().removeFrom(item.text()).toUpperCase(Locale.ROOT);
      };
    }
    return context.has(Language.Trait.NAMES_COLUMNS_BY_TEXT)
        ? item.text().toLowerCase(Locale.ROOT)
        : "";
  }

  /** The index that a key stands for if it is a position in a list of this size; otherwise -1. */
  static int ordinal(Expression key, int size, String clause) {
    if (!(key instanceof Expression.Literal(var kind, String text, var position))
        || kind != Expression.Literal.Kind.INTEGER) {
      return -1;
    }
    Integer number = Ints.tryParse(text);
    if (number == null || number < 1 || number > size) {
      throw QueryError.ORDINAL_OUT_OF_RANGE.error(text, clause).at(position);
    }
    return number - 1;
  }

  @Nullable Expr named(Name name) {
    if (!name.qualifier().isEmpty()) {
      return null;
    }
    List<Expr> matches =
        items.stream()
            .filter(item -> item.name().equalsIgnoreCase(name.last()))
            .map(Item::value)
            .distinct()
            .toList();
    if (matches.size() > 1) {
      throw NameError.AMBIGUOUS_COLUMN.error(name.last()).at(name.position());
    }
    return matches.isEmpty() ? null : matches.getFirst();
  }

  public List<Computed> outputs() {
    return items.stream().map(item -> Computed.fresh(item.name(), item.value())).toList();
  }
}
