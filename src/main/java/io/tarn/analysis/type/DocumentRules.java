package io.tarn.analysis.type;

import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.ir.error.DocumentError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.function.jsonb.DocumentScalars;
import io.tarn.ir.function.jsonb.JsonCasts;
import io.tarn.ir.function.jsonb.JsonTests;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** What every dialect does with ANY, MAP and ARRAY values. */
public final class DocumentRules {
  private DocumentRules() {}

  public static boolean isAmong(List<Expr> values) {
    for (Expr value : values) {
      if (value.type() instanceof Type.Document) {
        return true;
      }
    }
    return false;
  }

  public static boolean converts(Expr value, Type target) {
    return (value.type() instanceof Type.Document || target instanceof Type.Document)
        && target != Type.Simple.DYNAMIC;
  }

  /** Takes the dialect's way to make an integer of a fraction. */
  public static Expr convert(
      TypeRules rules, Expr value, Type target, Conversion conversion, RoundingMode toInteger) {
    if (value.type().equals(target)) {
      return value;
    } else if (value.type() == Type.Simple.NULL) {
      return Expr.nullOf(target);
    }
    boolean tries = conversion == Conversion.TRY_CAST;
    if (target instanceof Type.Document document) {
      Expr converted = into(rules, value, document);
      return Constants.fold(tries ? Cast.orNull(converted, value) : converted);
    }
    Type scalar = target instanceof Type.Money money ? money.asDecimal() : target;
    if (DocumentScalars.reads(scalar)) {
      DocumentScalars reader = new DocumentScalars(scalar, toInteger);
      Expr name = Expr.string(rules.declarationOf(target));
      Expr read =
          tries
              ? reader.orNull(value)
              : Expr.Let.of(
                  value,
                  once ->
                      reader.orElse(
                          once,
                          text ->
                              new Expr.Fail(
                                  DocumentError.DOCUMENT_UNFIT, List.of(text, name), scalar)));
      return rules.convert(read, target, conversion);
    }
    Conversion cast = tries ? conversion : Conversion.CAST;
    return switch (target) {
      case Type.Simple.JSON -> Lengths.relabel(value, target);
      case Type.Simple.JSONB -> JsonCasts.TO_JSONB.call(target, value);
      case Type.Array(Type element, _) ->
          Expr.Each.of(elements(value), each -> rules.convert(each, element, cast));
      case Type.Simple.ANY -> throw noCast(rules, value, target);
      case Type.Binary _, Type.Row _ -> throw noCast(rules, value, target);
      case Type.Text _ -> rules.convert(text(value), target, conversion);
      default -> rules.convert(text(value), target, cast);
    };
  }

  /** Text is a string as ANY, and JSON as a MAP or an ARRAY. */
  private static Expr into(TypeRules rules, Expr value, Type.Document target) {
    Type source = value.type();
    boolean isText = source instanceof Type.Text || source == Type.Simple.UNKNOWN;
    if (target.equals(Type.Document.ANY) && source instanceof Type.Document) {
      return Lengths.relabel(value, target);
    } else if (source instanceof Type.Document
        || source == Type.Simple.JSON
        || source == Type.Simple.JSONB
        || (isText && !target.equals(Type.Document.ANY))) {
      return DocumentParts.PARSE.call(target, value);
    } else if (source == Type.Simple.ANY || source instanceof Type.Binary) {
      throw noCast(rules, value, target);
    }
    return into(
        rules,
        DocumentParts.OF.call(
            Type.Document.ANY, isText ? Lengths.relabel(value, Type.STRING) : value),
        target);
  }

  private static SqlException noCast(TypeRules rules, Expr value, Type target) {
    return DocumentError.DOCUMENT_CAST.error(nameOf(rules, value.type()), nameOf(rules, target));
  }

  private static String nameOf(TypeRules rules, Type type) {
    return type instanceof Type.Document document ? document.shape().name() : rules.nameOf(type);
  }

  public static Expr text(Expr value) {
    return value.type() instanceof Type.Document
        ? DocumentParts.TEXT.call(Type.STRING, value)
        : value;
  }

  /** The elements, as an array of SQL's. */
  public static Expr elements(Expr value) {
    return DocumentParts.ELEMENTS.call(new Type.Array(Type.Document.ANY), value);
  }

  /** The part under a key, or at a position, in the type that the container declares. */
  public static Expr member(TypeRules rules, Expr container, Expr step) {
    Expr part = DocumentParts.MEMBER.call(Type.Document.ANY, container, step);
    return rules.convert(part, ((Type.Document) container.type()).memberType(), Conversion.CAST);
  }

  /** A map of values under their names. */
  public static Expr map(TypeRules rules, List<String> names, List<? extends Expr> values) {
    List<Expr> pairs = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      pairs.add(Expr.string(names.get(i)));
      pairs.add(rules.convert(values.get(i), Type.Document.ANY, Conversion.CAST));
    }
    return new Expr.Call(DocumentParts.MAP, pairs, Type.Document.MAP);
  }

  /** The type of a CASE or a UNION that has such a value. */
  public static Type commonType(List<Expr> values) {
    List<Type> types =
        values.stream()
            .map(Expr::type)
            .filter(type -> type != Type.Simple.NULL && type != Type.Simple.UNKNOWN)
            .distinct()
            .toList();
    return types.size() == 1 ? types.getFirst() : Type.Document.ANY;
  }

  /**
   * ANY is read as the kind of value that it meets, and never rounded. Among themselves, values
   * compare as jsonb does.
   */
  public static List<Expr> comparisonKeys(TypeRules rules, List<Expr> values, boolean ordered) {
    Type met =
        values.stream()
            .map(Expr::type)
            .filter(type -> !(type instanceof Type.Document) && type != Type.Simple.NULL)
            .findFirst()
            .orElse(null);
    Type own =
        values.stream()
            .map(Expr::type)
            .filter(Type.Document.class::isInstance)
            .findFirst()
            .orElseThrow();
    if (met == null || met == Type.Simple.JSONB || !own.equals(Type.Document.ANY)) {
      return values.stream()
          .map(value ->
              value.type() instanceof Type.Document
                  ? value
                  : rules.convert(value, own, Conversion.CAST))
          .map(value -> Constants.fold(JsonTests.KEY.call(CollationKeys.KEY, value)))
          .toList();
    }
    boolean isExact = met == Type.Simple.NUMBER || (Numbers.isExact(met) && met != Type.Simple.BIT);
    TypeRules comparing = isExact ? new PostgresTypes(Setting::initial) : rules;
    Type type =
        isExact
            ? Type.Simple.NUMBER
            : met instanceof Type.Text || met == Type.Simple.UNKNOWN ? Type.STRING : met;
    return comparing.comparisonKeys(
        values.stream()
            .map(value ->
                value.type() instanceof Type.Document
                    ? comparing.convert(value, type, Conversion.CAST)
                    : value)
            .toList(),
        ordered);
  }
}
