package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Constants;
import io.tarn.analysis.type.DocumentRules;
import io.tarn.ir.error.DocumentError;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sugar over records: {@code ppu} for {@code _map['ppu']}, and {@code x.field} for {@code
 * x['field']}.
 */
public final class OpenFields {
  /**
   * The name, which no script can write, under which an open table's range repeats the column with
   * its fields.
   */
  private static final String HOLDER = "\0";

  private final ExpressionBinder binder;
  private final TypeRules rules;

  OpenFields(ExpressionBinder binder) {
    this.binder = binder;
    this.rules = binder.context().rules();
  }

  /** A table's fields, marked as open if they have one of the two shapes. */
  public static List<Range.Field> opened(CatalogObject object, List<Range.Field> fields) {
    Range.Field holder =
        fields.stream()
            .filter(field -> Openness.holdsFields(field.name(), field.column().type()))
            .findFirst()
            .orElse(null);
    if (holder == null || !(object instanceof Table || object instanceof ExternalTable)) {
      return fields;
    }
    List<Range.Field> marked = new ArrayList<>(fields);
    if (Openness.isExtra(holder.name(), holder.column().type())) {
      marked.set(
          fields.indexOf(holder),
          new Range.Field(holder.name(), holder.column(), Range.Visibility.NAMED));
    }
    marked.add(new Range.Field(HOLDER, holder.column(), Range.Visibility.NAMED));
    return marked;
  }

  /** The column with a range's fields; null if the range is closed. */
  public static @Nullable Column holderOf(Range range) {
    for (Range.Field field : range.fields().reversed()) {
      if (isMark(field)) {
        return field.column();
      }
    }
    return null;
  }

  public static boolean isMark(Range.Field field) {
    return field.name().equals(HOLDER);
  }

  /** What a name means that nothing declares; null if it is no field either. */
  @Nullable Expr find(Name name) {
    List<String> parts = name.parts();
    for (int length = parts.size() - 1; length > 0; length--) {
      Name prefix = new Name(parts.subList(0, length), name.position());
      List<String> steps = parts.subList(length, parts.size());
      Range range = binder.scope().range(prefix.parts());
      if (range != null
          && holderOf(range) instanceof Column holder
          && !declares(range, steps.getFirst())) {
        return field(holder, steps);
      }
      Expr value = declared(prefix) instanceof Expr found ? asMap(found) : null;
      if (value != null && value.type() instanceof Type.Document) {
        return follow(value, steps);
      } else if (value != null || range != null) {
        return null;
      }
    }
    for (Scope level = binder.scope(); level != null; level = level.outer()) {
      List<Column> holders =
          level.ranges().stream().map(OpenFields::holderOf).filter(Objects::nonNull).toList();
      if (holders.size() > 1) {
        throw DocumentError.AMBIGUOUS_FIELD
            .error(parts.getFirst())
            .withHint("Put the table's name or alias before it.");
      } else if (holders.size() == 1) {
        return field(holders.getFirst(), parts);
      }
    }
    return null;
  }

  private @Nullable Expr declared(Name name) {
    Context context = binder.context();
    Expr variable =
        context.has(Language.Trait.BARE_VARIABLES) ? new VariableReader(context).find(name) : null;
    return context
        .variables()
        .meaning(context, name, variable == null ? binder.scope().find(name) : variable);
  }

  private boolean declares(Range range, String name) {
    return range.fields().stream().anyMatch(field -> isNamed(binder.context(), field, name));
  }

  /**
   * Where names are folded, capitals were quoted, and so name a key that differs from a column only
   * by case.
   */
  public static boolean isNamed(Context context, Range.Field field, String name) {
    boolean wasQuoted =
        context.has(Language.Trait.FOLDS_NAMES) && !name.equals(name.toLowerCase(Locale.ROOT));
    return wasQuoted ? field.name().equals(name) : field.name().equalsIgnoreCase(name);
  }

  /**
   * The column that a name has found, unless the name is that of another field of the column's open
   * table.
   */
  Expr exactly(Name name, Column found) {
    for (Scope level = binder.scope(); level != null; level = level.outer()) {
      for (Range range : level.ranges()) {
        if (holderOf(range) instanceof Column holder
            && range.fields().stream().anyMatch(field -> field.column().equals(found))
            && !declares(range, name.last())) {
          return field(holder, List.of(name.last()));
        }
      }
    }
    return found;
  }

  /** An {@code _extra} column of text can be asked for a key, as a map can. */
  static Expr asMap(Expr value) {
    return value instanceof Column column
            && column.type() instanceof Type.Text
            && Openness.isExtra(column.name(), column.type())
        ? DocumentParts.PARSE.call(Type.Document.MAP, column)
        : value;
  }

  private Expr field(Column holder, List<String> steps) {
    return holder.type() instanceof Type.Text text
        ? DocumentParts.TEXT.call(text.withLength(Type.UNLIMITED), follow(asMap(holder), steps))
        : follow(holder, steps);
  }

  Expr follow(Expr container, List<String> steps) {
    Expr value = container;
    for (String step : steps) {
      value = member(value, Expr.string(step));
    }
    return value;
  }

  Expr subscript(Expr container, List<Expression.Subscript.Index> indexes) {
    Expr value = container;
    for (Expression.Subscript.Index index : indexes) {
      Expr step = index.slice() || index.upper() == null ? null : binder.bind(index.upper());
      if (step == null || !isStep(step.type())) {
        throw DocumentError.DOCUMENT_STEP.error("ANY, MAP or ARRAY");
      }
      value =
          member(
              value, Constants.fold(rules.convert(step, Type.STRING, TypeRules.Conversion.CAST)));
    }
    return value;
  }

  private static boolean isStep(Type type) {
    return switch (type) {
      case Type.Int _, Type.Text _, Type.Document _ -> true;
      case Type.Simple.UNKNOWN, Type.Simple.NULL -> true;
      default -> false;
    };
  }

  private Expr member(Expr container, Expr step) {
    if (!(container.type() instanceof Type.Document)) {
      throw DocumentError.DOCUMENT_CAST.error(rules.nameOf(container.type()), "MAP");
    }
    return DocumentRules.member(rules, container, step);
  }
}
