package io.tarn.analysis.postgres.function;

import io.tarn.analysis.function.Choices;
import io.tarn.analysis.function.Operands;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.format.ByteSizes;
import io.tarn.ir.function.text.ByteStrings;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.Encodings;
import io.tarn.ir.function.text.Folding;
import io.tarn.ir.function.text.Searches;
import io.tarn.ir.function.text.Slices;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The functions of text and of bytes, but for those that match patterns. */
final class TextFunctions {
  private static final Expr BLANK = Expr.string(" ");
  private static final Expr EXACTLY = Templates.option(Folding.NONE);

  /** (format, texts…), or with VARIADIC (format, array of texts). */
  private static final ScalarFunction FORMAT =
      ScalarFunction.of(
              "format",
              a ->
                  a[0] == null
                      ? null
                      : FormatString.apply(
                          (String) a[0],
                          a.length == 2 && a[1] instanceof List<?> all
                              ? all
                              : Arrays.asList(a).subList(1, a.length)))
          .acceptingNulls();

  private static final ScalarFunction QUOTE =
      ScalarFunction.of("quote_literal", a -> Quoting.literal((String) a[0]));

  private TextFunctions() {}

  static void define(Signatures all) {
    measuring(all);
    slicing(all);
    changing(all);
    composing(all);
    bytes(all);
    encodings(all);
  }

  private static void measuring(Signatures all) {
    all.define(
        "length|char_length|character_length|textlen(text) int4; length|char_length|character_length(bpchar) int4",
        call -> CodePoints.LENGTH.call(call.result(), text(call)));
    all.define("octet_length(text) int4; octet_length(bpchar) int4", CodePoints.UTF8_LENGTH);
    all.define(
        "bit_length(text) int4; bit_length(bytea) int4",
        call ->
            call.rules()
                .call(
                    "*", call.rules().call("octet_length", call.get(0)), Expr.integer(Byte.SIZE)));
    all.define("strpos|position(text, text) int4", CodePoints.POSITION);
    all.define("starts_with(text, text) bool; ^@(text, text) bool", CodePoints.STARTS_WITH);
    all.define("ascii(text) int4", CodePoints.FIRST);
  }

  private static void slicing(Signatures all) {
    all.define("substr|substring(text, int4, int4) text", CodePoints.SUBSTRING);
    all.define("substr|substring(text, int4) text", CodePoints.REST);
    all.define("left(text, int4) text", CodePoints.LEFT);
    all.define("right(text, int4) text", CodePoints.RIGHT);
    all.define("split_part(text, text, int4) text", CodePoints.FIELD);
    Map.of("btrim", Slices.TRIM, "ltrim", Slices.TRIM_START, "rtrim", Slices.TRIM_END)
        .forEach((name, entry) -> {
          all.define(name + "(text) text", call -> call.to(entry, BLANK, EXACTLY));
          all.define(name + "(text, text) text", call -> call.to(entry, EXACTLY));
        });
    all.define(
        "string_to_array(text, text) text[]; string_to_array(text, text, text) text[]",
        CodePoints.FIELDS);
    all.set(
        "string_to_table(text, text) text; string_to_table(text, text, text) text",
        call -> call.members(CodePoints.FIELDS));
  }

  private static void changing(Signatures all) {
    all.define("upper(text) text", Compositions.UPPER);
    all.define("lower(text) text", Compositions.LOWER);
    all.define("initcap(text) text", CodePoints.CAPITALISE_WORDS);
    all.define("reverse(text) text", Compositions.REVERSE);
    all.define("replace(text, text, text) text", call -> call.to(Searches.REPLACE, EXACTLY));
    all.define("translate(text, text, text) text", call -> call.to(Searches.TRANSLATE, EXACTLY));
    all.define(
        "overlay(text, text, int4) text; overlay(text, text, int4, int4) text", CodePoints.OVERLAY);
    Map.of("lpad", CodePoints.PAD_START, "rpad", CodePoints.PAD_END)
        .forEach((name, entry) -> {
          all.define(name + "(text, int4) text", call -> call.to(entry, BLANK));
          all.define(name + "(text, int4, text) text", entry);
        });
    all.define("normalize(text, text = NFC) text", CodePoints.NORMALISE);
    all.define("is_normalized(text, text = NFC) bool", CodePoints.IS_NORMAL);
  }

  private static void composing(Signatures all) {
    all.define("textcat(text, text) text", Lengths.CONCATENATE);
    all.define("repeat(text, int4) text", CodePoints.REPEAT);
    all.define("chr(int4) text", CodePoints.OF_NUMBER);
    all.define(
        "concat(any...) text",
        call ->
            call.spread()
                ? joined(call, Expr.string(""))
                : new Expr.Call(Compositions.CONCAT_PRESENT, outputs(call), call.result()));
    all.define("concat_ws(text, any...) text", TextFunctions::separated);
    all.define(
        "format(text) text; format(text, any...) text",
        call -> new Expr.Call(FORMAT, outputs(call), call.result()));
    all.java("quote_ident(text) text", a -> Quoting.identifier((String) a[0]));
    all.define(
        "quote_literal(text) text; quote_literal(anyelement) text",
        call -> QUOTE.call(Type.STRING, text(call)));
    all.define(
        "quote_nullable(text) text; quote_nullable(anyelement) text",
        call ->
            new Expr.Coalesce(
                List.of(QUOTE.call(Type.STRING, text(call)), Expr.string("NULL")), Type.STRING));
    all.java(
        "parse_ident(str text, strict bool = true) text[]",
        a -> Quoting.parts((String) a[0], (Boolean) a[1]));
    all.java("to_hex(int4) text", a -> Integer.toHexString(((Long) a[0]).intValue()));
    all.java("to_hex(int8) text", a -> Long.toHexString((Long) a[0]));
    all.define(
        "pg_size_pretty(int8) text; pg_size_pretty(numeric) text",
        call ->
            ByteSizes.WRITE.call(Type.STRING, call.rules().cast(call.get(0), Type.Simple.NUMBER)));
    all.define(
        "pg_size_bytes(text) int8",
        call ->
            call.rules().cast(ByteSizes.READ.call(Type.Simple.NUMBER, call.get(0)), call.result()));
  }

  private static void bytes(Signatures all) {
    all.define("length|octet_length(bytea) int4", ByteStrings.LENGTH);
    all.define("position(bytea, bytea) int4", ByteStrings.POSITION);
    all.define(
        "substr|substring(bytea, int4, int4) bytea; substr|substring(bytea, int4) bytea",
        ByteStrings.SUBSTRING);
    all.define(
        "overlay(bytea, bytea, int4) bytea; overlay(bytea, bytea, int4, int4) bytea",
        ByteStrings.OVERLAY);
    all.define("btrim(bytea, bytea) bytea", ByteStrings.TRIM);
    all.define("ltrim(bytea, bytea) bytea", ByteStrings.TRIM_START);
    all.define("rtrim(bytea, bytea) bytea", ByteStrings.TRIM_END);
    all.define("get_byte(bytea, int4) int4", ByteStrings.GET_BYTE);
    all.define("set_byte(bytea, int4, int4) bytea", ByteStrings.SET_BYTE);
    all.define("get_bit(bytea, int8) int4", ByteStrings.GET_BIT);
    all.define("set_bit(bytea, int8, int4) bytea", ByteStrings.SET_BIT);
    all.define("bit_count(bytea) int8", ByteStrings.BIT_COUNT);
    all.define("md5(text) text; md5(bytea) text", ByteStrings.MD5);
    all.define(
        "sha224|sha256|sha384|sha512(bytea) bytea",
        call -> call.to(ByteStrings.DIGEST, Expr.string(call.name().replace("sha", "SHA-"))));
  }

  private static void encodings(Signatures all) {
    all.define("encode(bytea, text) text", Encodings.ENCODE);
    all.special("decode", 2, BuiltIn.MANY, TextFunctions::decode);
    all.special("nvl", 2, 2, Choices::coalesce);
    all.define("convert_to(text, name) bytea", Encodings.TO_BYTES);
    all.define("convert_from(bytea, name) text", Encodings.FROM_BYTES);
    all.define(
        "convert(bytea, name, name) bytea",
        call ->
            Encodings.TO_BYTES.call(
                call.result(),
                Encodings.FROM_BYTES.call(Type.STRING, call.get(0), call.get(1)),
                call.get(2)));
    all.define(
        "length(bytea, name) int4",
        call ->
            CodePoints.LENGTH.call(
                call.result(), Encodings.FROM_BYTES.call(Type.STRING, call.get(0), call.get(1))));
    all.define("unistr(text) text", Encodings.UNESCAPE);
  }

  private static Expr text(Applied call) {
    return call.rules().cast(call.get(0), Type.STRING);
  }

  /**
   * The text of each argument; for one that is marked VARIADIC, an array of its elements' texts.
   */
  private static List<Expr> outputs(Applied call) {
    List<Expr> texts = new ArrayList<>(call.arguments());
    Expr spread = call.spread() ? call.variadicArray() : null;
    texts.replaceAll(value ->
        value.equals(spread)
            ? Expr.Each.of(value, call.rules()::output)
            : call.rules().output(value));
    return texts;
  }

  private static Expr joined(Applied call, Expr separator) {
    return call.rules().call("array_to_string", call.variadicArray(), separator);
  }

  private static Expr separated(Applied call) {
    if (call.spread()) {
      return joined(call, call.get(0));
    }
    Expr joined = new Expr.Call(Compositions.JOIN_PRESENT, outputs(call), call.result());
    return Expr.choose(new Expr.IsNull(call.get(0)), Expr.nullOf(call.result()), joined);
  }

  /**
   * With more than two arguments it is Greenplum's, which compares as IS NOT DISTINCT FROM does.
   */
  private static Expr decode(Arguments call) {
    if (call.count() == 2) {
      return Encodings.DECODE.call(
          Type.BYTES, Operands.as(call, 0, Type.STRING), Operands.as(call, 1, Type.STRING));
    }
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 1; i < call.count(); i += 2) {
      if (i + 1 < call.count()) {
        conditions.add(call.rules().compare(Comparison.NOT_DISTINCT, call.get(0), call.get(i)));
      }
      results.add(call.get(Math.min(i + 1, call.count() - 1)));
    }
    return Choices.firstOf(call.rules(), conditions, results);
  }
}
