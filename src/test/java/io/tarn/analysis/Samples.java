package io.tarn.analysis;

import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.calendar.IntervalInput;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values of each type: those at its edges, and seeded ones. */
public final class Samples {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "A",
          "a ",
          " a",
          "ab",
          "Abc",
          "abc  ",
          "a-b",
          "a'b",
          "a_b%",
          "a,b,,c",
          "[x]",
          "a\\b",
          "a\tb\n",
          "é",
          "É ",
          "ß",
          "İi",
          "Σς",
          "ǅ",
          "😀",
          "a😀b",
          "\u00a0x\u3000",
          "The quick brown fox",
          "0",
          "1",
          "-1",
          "+7",
          " 12 ",
          "007",
          "1.5",
          "-.50",
          "1e3",
          "1_0",
          "0x1F",
          "255",
          "256",
          "2147483648",
          "99999999999999999999",
          "true",
          "nan",
          "2024-02-29",
          "2023-02-29",
          "20240305",
          "1752-12-31",
          "0000-01-01",
          "2024-03-05 14:07:09",
          "2024-03-05 24:00:00",
          "2024-03-05T14:07:09.997",
          "2024-03-05 14:07:09.123456",
          "14:07",
          "6F9619FF-8B86-D011-B42D-00C04FC964FF",
          "{\"a\":[1,\"x\"]}");

  private static final List<String> MOMENTS =
      List.of(
          "0001-01-01T00:00",
          "0999-05-06T07:08:09",
          "1400-01-01T00:00",
          "1752-12-31T23:59:59.999",
          "1753-01-01T00:00",
          "1899-12-31T12:00",
          "1900-01-01T00:00",
          "1969-12-31T23:59:59.5",
          "1970-01-01T00:00",
          "2000-02-29T00:00:30",
          "2020-12-31T23:59:29.997",
          "2021-01-03T01:02:03.003",
          "2024-01-31T14:07:09.12",
          "2024-03-05T23:59:59.999999",
          "2079-06-06T23:59",
          "9999-12-31T23:59:59.997");

  private static final List<Double> FLOATS =
      List.of(
          0.0,
          1.0,
          -1.0,
          0.1,
          0.5,
          1.5,
          2.5,
          -2.5,
          2.675,
          255.9,
          -0.9,
          1234567.0,
          2147483647.5,
          0x1p63,
          1e-30,
          3e38,
          -1e300,
          Double.MAX_VALUE);

  private static final List<String> INTERVALS =
      List.of(
          "0",
          "1 day",
          "-1 mon",
          "1 year 1 mon -3 days 25:00:00.5",
          "-1 microsecond",
          "9000 years",
          "170000000 years");

  private Samples() {}

  /** Starts with NULL. */
  public static List<@Nullable Object> of(Type type, RandomGenerator random) {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(null);
    values.addAll(present(type, random).filter(Objects::nonNull).distinct().toList());
    return values;
  }

  /** A number of the exact type, with any count of digits. */
  static BigDecimal number(Type type, RandomGenerator random) {
    Type.Decimal decimal = Numbers.asDecimal(type);
    StringBuilder digits = new StringBuilder(random.nextBoolean() ? "-0" : "0");
    random.ints(random.nextInt(decimal.precision() + 1), 0, 10).forEach(digits::append);
    return within(new BigDecimal(new BigInteger(digits.toString()), decimal.scale()), type);
  }

  static Object held(BigDecimal number, Type exact) {
    return exact instanceof Type.Int ? (Object) number.longValueExact() : number;
  }

  private static BigDecimal within(BigDecimal number, Type type) {
    return number
        .min(Numbers.maximum(type))
        .max(Numbers.minimum(type))
        .setScale(Numbers.asDecimal(type).scale(), RoundingMode.DOWN);
  }

  private static Stream<?> present(Type type, RandomGenerator random) {
    return switch (type) {
      case Type.Simple.BIT, Type.Simple.BOOLEAN -> Stream.of(true, false);
      case Type.Int _, Type.Decimal _, Type.Money _ ->
          numbers(type, random).map(number -> held(number, type));
      case Type.Simple.NUMBER ->
          numbers(new Type.Decimal(30, 8), random)
              .map(number -> number.setScale(random.nextInt(9), RoundingMode.DOWN));
      case Type.ObjectId.OID -> Stream.of(0L, 1L, 4_294_967_295L);
      case Type.Simple.JSON, Type.Simple.JSONB ->
          Stream.of(
              "1",
              "[]",
              "{\"A\": 1}",
              "[{\"a\": 1}]",
              "{\"a\": [1, \"x\"]}",
              "{\"a\": 1.50}",
              "{\"a\": -7}",
              "{\"a\": null}",
              "{\"a\": true}",
              "{\"a\": \"é\\n\"}",
              "{\"a\": 123456789012345678901234567890}");
      case Type.Enumeration(_, List<String> labels) -> labels.stream();
      case Type.Bits _ -> Stream.of("", "1", "0110");
      case Type.Cash _ -> Stream.of("$0.00", "-$1,234.50");
      case Type.Network _ -> Stream.of("10.0.0.0/8", "2001:db8::/32");
      case Type.Range _ -> Stream.of("empty", "(,)");
      case Type.Simple.INTERVAL -> INTERVALS.stream().map(IntervalInput::read);
      case Type.Instant(int scale) ->
          Stream.concat(
              present(new Type.Timestamp(scale), random)
                  .map(reading ->
                      ((LocalDateTime) Objects.requireNonNull(reading)).toInstant(ZoneOffset.UTC)),
              Stream.of(Instant.MIN, Instant.MAX, Instant.parse("-0043-03-15T12:00:00Z")));
      case Type.Simple.DOUBLE -> FLOATS.stream();
      case Type.Simple.REAL -> FLOATS.stream().map(Double::floatValue).filter(Float::isFinite);
      case Type.Text _ -> TEXTS.stream().map(text -> fitted(text, type));
      case Type.Binary _ ->
          Stream.of("", "00", "61", "6100", "0061", "ff80", "0102030405060708090a")
              .map(digits -> fitted(HexFormat.of().parseHex(digits), type));
      case Type.Array(Type element, _) -> {
        List<@Nullable Object> few = of(element, random).subList(0, 3);
        yield IntStream.range(0, 20)
            .mapToObj(i -> random.ints(i % 5, 0, few.size()).mapToObj(few::get).toList());
      }
      case Type.Row row ->
          Stream.generate(() ->
                  row.fields().stream()
                      .map(field -> of(field.type(), random))
                      .map(all -> all.get(random.nextInt(all.size())))
                      .toList())
              .limit(20);
      case Type.Simple.UUID ->
          Stream.of(
              new UUID(0, 0), new UUID(-1, -1), new UUID(random.nextLong(), random.nextLong()));
      default ->
          MOMENTS.stream()
              .map(text ->
                  LocalDateTime.parse(text)
                      .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-28, 29) * 1800)))
              .map(moment -> Moments.fit(moment, type));
    };
  }

  private static Stream<BigDecimal> numbers(Type type, RandomGenerator random) {
    Stream<BigDecimal> edges =
        Stream.of(
                "0", "1", "-1", "2", "3", "7", "12", "-3", "0.5", "-0.5", "2.5", "9.995", "0.00005",
                "100", "1e40", "-1e40")
            .map(text -> within(new BigDecimal(text), type));
    return Stream.concat(edges, Stream.generate(() -> number(type, random)).limit(8));
  }

  private static @Nullable Object fitted(Object value, Type type) {
    return Lengths.lengthOf(type) == Type.UNLIMITED
        ? value
        : Lengths.FIT.java().bodyFor(Lengths.FIT.call(type)).apply(new Object[] {value});
  }
}
