package io.tarn.engine.sql.form;

import com.google.common.base.Splitter;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.function.array.Extents;
import io.tarn.ir.function.array.Progressions;
import io.tarn.ir.function.array.Subscripts;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows, and arrays of one dimension whose subscripts start at 1. */
public final class ArrayForms extends Subject {
  /** (text, a constant separator): the parts between separators, empty ones included. */
  public static final ScalarFunction PARTS =
      ScalarFunction.of("parts", a -> Splitter.on((String) a[1]).splitToList((String) a[0]));

  /** An engine keeps a whole array in memory, and Trino's may have only so many runs of numbers. */
  private static final long LONGEST_PROGRESSION = 10_000_000;

  ArrayForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(
        Constructors.ARRAY, call -> typed(call, word(Word.ARRAY, Templates.placeholders(call, 0))));
    forms.add(
        Constructors.ROW, call -> words.row(List.of(Templates.placeholders(call, 0)), call.type()));
    forms.add(Constructors.CONCATENATE, "COALESCE(concat({0}, {1}), {0}, {1})");
    forms.add(
        Constructors.APPEND,
        "COALESCE(concat({0}, %1$s), %1$s)".formatted(word(Word.ARRAY, "{1}")));
    forms.add(
        Constructors.PREPEND,
        "COALESCE(concat(%1$s, {1}), %1$s)".formatted(word(Word.ARRAY, "{0}")));
    forms.add(
        Subscripts.ELEMENT,
        call ->
            call.arguments().size() == 2
                ? word(Word.ELEMENT, "{0}", "CASE WHEN {1} > 0 THEN {1} END")
                : null);
    forms.add(Subscripts.SLICE, call -> call.arguments().size() == 3 ? slice() : null);
    forms.add(PARTS, this::split);
    forms.add(
        CodePoints.FIELDS,
        call ->
            call.arguments().size() == 2 && split(call) instanceof String parts
                ? choose("{0} = ''", words.literal(List.of(), call.type()), typed(call, parts))
                : null);
    forms.add(
        Progressions.NUMBERS,
        call -> Templates.argumentType(call, 0) instanceof Type.Int ? progression(call) : null);
    extents(forms);
    elements(forms);
  }

  private void extents(Forms forms) {
    String length = cast("cardinality({0})", Type.Int.INT32);
    forms.add(Extents.CARDINALITY, length);
    forms.add(Extents.DIMENSION_COUNT, "CASE WHEN cardinality({0}) > 0 THEN 1 END");
    String ofFirst = "CASE WHEN {1} = 1 AND cardinality({0}) > 0 THEN %s END";
    forms.add(Extents.LENGTH, ofFirst.formatted(length));
    forms.add(Extents.UPPER, ofFirst.formatted(length));
    forms.add(Extents.LOWER, ofFirst.formatted("1"));
    String places =
        "transform(%s, place -> %s)"
            .formatted(
                word(Word.COUNT_UP, "cardinality({0})"),
                cast(choose("{2}", "cardinality({0}) - place", "place + 1"), Type.Int.INT32));
    forms.add(Extents.SUBSCRIPTS, strict(3, ofFirst.formatted(places)));
  }

  private void elements(Forms forms) {
    UnaryOperator<String> foundIn =
        array ->
            "filter({1}, sought -> COALESCE(%s, FALSE))"
                .formatted(word(Word.CONTAINS, array, "sought"));
    forms.add(
        Elements.IS_AMONG,
        call ->
            arePlain(call)
                ? choose("cardinality({1}) = 0", "FALSE", word(Word.CONTAINS, "{1}", "{0}"))
                : null);
    forms.add(
        Elements.CONTAINS,
        call ->
            arePlain(call)
                ? strict(2, "cardinality(" + foundIn.apply("{0}") + ") = cardinality({1})")
                : null);
    forms.add(
        Elements.OVERLAPS,
        call -> arePlain(call) ? strict(2, "cardinality(" + foundIn.apply("{0}") + ") > 0") : null);
    forms.add(
        Elements.POSITION,
        call ->
            call.arguments().size() == 1
                ? typed(call, "NULLIF(array_position({0}, TRUE), 0)")
                : null);
    forms.add(
        Elements.KEEP,
        "flatten(zip_with({0}, {1}, (kept, keeps) -> slice(%s, 1, %s)))"
            .formatted(word(Word.ARRAY, "kept"), choose("keeps", "1", "0")));
    forms.add(Elements.JOIN, "array_join({0}, {1})");
  }

  /** Whether engines find the second argument's elements equal where Tarn does. */
  private static boolean arePlain(Expr.Call call) {
    Type element = ((Type.Array) Templates.argumentType(call, 1)).element();
    return !(Numbers.isFloating(element)
        || element instanceof Type.Array
        || element instanceof Type.Row
        || element == Type.Simple.INTERVAL);
  }

  private String slice() {
    String first = "greatest({1}, 1)";
    String last = "least({2}, cardinality({0}))";
    return strict(
        3,
        choose(
            last + " < " + first,
            "slice({0}, 1, 0)",
            "slice({0}, %1$s, %2$s - %1$s + 1)".formatted(first, last)));
  }

  private @Nullable String split(Expr.Call call) {
    return Templates.constant(call, 1) instanceof String separator && !separator.isEmpty()
        ? word(Word.SPLIT, "{0}", words.text(exactly(separator)))
        : null;
  }

  private String progression(Expr.Call call) {
    Type element = ((Type.Array) call.type()).element();
    String steps = word(Word.QUOTIENT, "(" + cast("{1}", BIGINT) + " - {0})", "{2}");
    String numbers =
        "transform(%s, step -> %s)"
            .formatted(
                word(Word.COUNT_UP, "(" + steps + " + 1)"), cast("{0} + step * {2}", element));
    return failsIf(
        "{2} = 0",
        strict(
            3,
            choose(
                "({2} > 0 AND {0} > {1}) OR ({2} < 0 AND {0} < {1})",
                words.literal(List.of(), call.type()),
                Templates.unless(
                    "abs((%s - {0}) / {2}) > %d OR abs(%1$s) > 4e18"
                        .formatted(cast("{1}", DOUBLE), LONGEST_PROGRESSION),
                    numbers))));
  }
}
