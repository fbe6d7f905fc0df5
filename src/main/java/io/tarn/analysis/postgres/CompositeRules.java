package io.tarn.analysis.postgres;

import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.analysis.type.Composites;
import io.tarn.analysis.type.RowConversions;
import io.tarn.analysis.type.Vectors;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.cast.TextCasts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Casts and compares arrays and rows, part by part. */
final class CompositeRules {
  private final PostgresTypes rules;

  CompositeRules(PostgresTypes rules) {
    this.rules = rules;
  }

  Expr toArray(Expr value, Type.Array target, Conversion conversion) {
    Expr array = Vectors.asArray(value);
    if (!(array.type() instanceof Type.Array)) {
      return fromText(value, target, conversion);
    }
    Type element = target.element();
    if (array instanceof Expr.Call(var function, var elements, _)
        && function.equals(Constructors.ARRAY)) {
      return Constructors.array(
          element,
          elements.stream().map(each -> rules.convert(each, element, conversion)).toList());
    }
    Expr converted = Expr.Each.of(array, each -> rules.convert(each, element, conversion));
    return converted instanceof Expr.Each(_, Expr body) && isRelabelled(body)
        ? Lengths.relabel(array, target)
        : converted;
  }

  private static boolean isRelabelled(Expr body) {
    return body instanceof Expr.Call(_, var arguments, Type type)
        && arguments.size() == 1
        && arguments.getFirst() instanceof Column element
        && body.equals(Lengths.relabel(element, type));
  }

  /**
   * The elements are read as text first, since some types need the catalog, and a cast may cut
   * them.
   */
  private Expr fromText(Expr text, Type.Array target, Conversion conversion) {
    Expr texts =
        TextCasts.READ.call(
            new Type.Array(Type.STRING),
            Lengths.relabel(text, Type.STRING),
            rules.dateOrder(),
            PostgresTypes.UTC);
    Conversion ofText =
        target.element() instanceof Type.Text && conversion != Conversion.CAST
            ? Conversion.STORE
            : Conversion.CAST;
    if (!(text instanceof Expr.Constant) || text.type() != Type.Simple.UNKNOWN) {
      return toArray(texts, target, ofText);
    }
    List<?> written = (List<?>) Objects.requireNonNull(Evaluator.constant(texts));
    List<Expr> elements =
        written.stream()
            .map(each ->
                rules.convert(
                    new Expr.Constant(each, Type.Simple.UNKNOWN), target.element(), conversion))
            .toList();
    if (!elements.stream().allMatch(Expr.Constant.class::isInstance)) {
      return toArray(new Expr.Constant(written, texts.type()), target, ofText);
    }
    return new Expr.Constant(
        ShapedArray.like(
            written, elements.stream().map(each -> ((Expr.Constant) each).value()).toList()),
        target);
  }

  Expr toRow(Expr row, Type.Row target, Conversion conversion) {
    List<Type.Field> from = ((Type.Row) row.type()).fields();
    List<Type.Field> to = target.fields();
    if (from.size() != to.size()) {
      throw ValueError.CANNOT_CAST
          .error(rules.nameOf(row.type()), rules.nameOf(target))
          .withHint("Input has too " + (from.size() < to.size() ? "few" : "many") + " columns.");
    }
    Conversion ofField = conversion == Conversion.IMPLICIT ? Conversion.STORE : conversion;
    return RowConversions.convert(rules, row, target, ofField);
  }

  /**
   * The type in which rows of no named type meet, field by field; null unless the values are such
   * rows, of one width.
   */
  Type.@Nullable Row commonRow(List<Expr> values) {
    List<List<Expr>> rows = new ArrayList<>();
    for (Expr value : values) {
      if (value.type() instanceof Type.Row row && row.name() == null) {
        rows.add(
            Objects.requireNonNullElseGet(
                Composites.written(value), () -> Composites.fields(value)));
      } else if (value.type() != Type.Simple.NULL) {
        return null;
      }
    }
    if (rows.size() < 2 || rows.stream().anyMatch(row -> row.size() != rows.getFirst().size())) {
      return null;
    }
    List<Type.Field> fields = new ArrayList<>();
    for (Type.Field named :
        values.stream()
            .map(Expr::type)
            .filter(Type.Row.class::isInstance)
            .map(Type.Row.class::cast)
            .findFirst()
            .orElseThrow()
            .fields()) {
      fields.add(
          new Type.Field(
              named.name(),
              rules.commonType(rows.stream().map(row -> row.get(fields.size())).toList())));
    }
    return new Type.Row(fields);
  }
}
