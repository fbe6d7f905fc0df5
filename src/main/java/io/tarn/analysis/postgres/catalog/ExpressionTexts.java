package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.ir.error.Source;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stored expressions and queries as the catalog shows them. PostgreSQL writes them out from their
 * trees; here they keep their authors' text, with the outer parentheses and casts that clients look
 * for.
 */
public final class ExpressionTexts {
  private ExpressionTexts() {}

  static String enclosed(Code code) {
    return "(" + ExpressionText.bare(code.text()) + ")";
  }

  /** The pretty form has no parentheses around the whole. */
  static String shown(String expression, boolean pretty) {
    return pretty ? ExpressionText.bare(expression) : expression;
  }

  static String fallback(Survey survey, Code code, Type type) {
    String text = ExpressionText.bare(code.text());
    return switch (Parser.expression(code.dialect(), new Source("default", code.text()))) {
      case Expression.Literal(var kind, String value, _)
          when kind == Expression.Literal.Kind.STRING
              || kind == Expression.Literal.Kind.NATIONAL_STRING ->
          quoted(value)
              + "::"
              + TypeEntry.withOid(survey, TypeIdentity.oid(type))
                  .map(entry -> entry.spelling((long) TypeIdentity.NO_MODIFIER))
                  .orElse("text");
      case Expression.Literal(var kind, String value, _)
          when kind == Expression.Literal.Kind.BOOLEAN ->
          value;
      case Expression.Call _
          when text.chars().allMatch(each -> each == '_' || Character.isLetter(each)) ->
          text.toUpperCase(Locale.ROOT);
      case Expression.Call call
          when call.name().last().equals("nextval") && code.pins().size() == 1 ->
          survey
              .relation(TypeIdentity.oidOfObject(code.pins().getFirst().object()))
              .map(sequence -> "nextval(" + quoted(sequence.shortName()) + "::regclass)")
              .orElse(text);
      case Expression.Binary _, Expression.Comparison _ -> enclosed(code);
      default -> text;
    };
  }

  static String quoted(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** A part of the key of an index or of a partitioned table. */
  static String keyPart(Table table, Code code) {
    Expression part = StoredExpressions.parse(table, code);
    return part instanceof Expression.Reference
            || (part instanceof Expression.Call call && !Operations.isOperator(call.name().last()))
        ? ExpressionText.bare(code.text())
        : "(" + enclosed(code) + ")";
  }

  /** Where a word, in any case, last starts before an offset. */
  static int lastIndexOf(String text, String word, int before) {
    int at = before - word.length();
    while (at > 0 && !text.regionMatches(true, at, word, 0, word.length())) {
      at--;
    }
    return at;
  }

  /** What follows PARTITION BY; null for a table that is not partitioned. */
  public static @Nullable String partitionKey(RelationEntry relation) {
    return relation.asTable() instanceof Table table
            && table.facet(Facet.Partitioned.class) instanceof Facet.Partitioned key
        ? key.strategy()
            + key.keys().stream()
                .map(code -> keyPart(table, code))
                .collect(Collectors.joining(", ", " (", ")"))
        : null;
  }

  /** What follows PARTITION OF; null for a table that is no partition. */
  public static @Nullable String partitionBound(RelationEntry relation) {
    if (!(relation.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place)) {
      return null;
    }
    List<Type> types = keyTypes(relation);
    return switch (place.bound()) {
      case PartitionBound.Rest _ -> "DEFAULT";
      case PartitionBound.Span span ->
          "FOR VALUES FROM (" + key(span.from(), types) + ") TO (" + key(span.to(), types) + ")";
      case PartitionBound.Listed(var keys) ->
          keys.stream()
              .map(key -> key(key, types))
              .collect(Collectors.joining(", ", "FOR VALUES IN (", ")"));
      case PartitionBound.Hashed(int modulus, int remainder) ->
          "FOR VALUES WITH (modulus " + modulus + ", remainder " + remainder + ")";
    };
  }

  private static List<Type> keyTypes(RelationEntry partition) {
    Table parent = Objects.requireNonNull(partition.parent().orElseThrow().asTable());
    return new PartitionKeys(partition.survey().context(), parent, Plan.Scan.of(parent).values())
        .types();
  }

  private static String key(List<PartitionBound.Datum> key, List<Type> types) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> datum(key.get(i), types.get(i)))
        .collect(Collectors.joining(", "));
  }

  /** Only what would read back as its own type goes without quotes. */
  private static String datum(PartitionBound.Datum datum, Type type) {
    if (datum.kind() != PartitionBound.Datum.Kind.VALUE) {
      return datum.kind().name();
    }
    if (type == Type.Simple.BOOLEAN) {
      return String.valueOf(datum.text().equals("t"));
    }
    return type == Type.Int.INT32 && !datum.text().startsWith("-")
        ? datum.text()
        : quoted(datum.text());
  }

  /**
   * The condition that a partition's rows meet, where its key has one part and its bound is a span
   * or a list.
   */
  static @Nullable String partitionCondition(RelationEntry relation) {
    if (!(relation.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place)
        || !(relation.parent().orElseThrow().asTable() instanceof Table parent)
        || !(parent.facet(Facet.Partitioned.class) instanceof Facet.Partitioned(_, var keys, _))
        || keys.size() > 1) {
      return null;
    }
    String key = keyPart(parent, keys.getFirst());
    Type type = keyTypes(relation).getFirst();
    Function<PartitionBound.Datum, String> value =
        datum ->
            datum(datum, type)
                + (datum(datum, type).startsWith("'") ? "::" + TypeIdentity.declaration(type) : "");
    List<String> tests = new ArrayList<>(List.of(key + " IS NOT NULL"));
    if (place.bound()
        instanceof
        PartitionBound.Span(var from, boolean includesFrom, var to, boolean includesTo)) {
      from.stream()
          .filter(ExpressionTexts::isValue)
          .forEach(low -> tests.add(key + (includesFrom ? " >= " : " > ") + value.apply(low)));
      to.stream()
          .filter(ExpressionTexts::isValue)
          .forEach(high -> tests.add(key + (includesTo ? " <= " : " < ") + value.apply(high)));
    } else if (place.bound() instanceof PartitionBound.Listed(var listed)
        && listed.stream().allMatch(each -> isValue(each.getFirst()))) {
      String values =
          listed.stream()
              .map(each -> value.apply(each.getFirst()))
              .collect(Collectors.joining(", "));
      tests.add(key + " = " + (listed.size() == 1 ? values : "ANY (ARRAY[" + values + "])"));
    } else {
      return null;
    }
    return tests.stream().collect(Collectors.joining(") AND (", "((", "))"));
  }

  private static boolean isValue(PartitionBound.Datum datum) {
    return datum.kind() == PartitionBound.Datum.Kind.VALUE;
  }
}
