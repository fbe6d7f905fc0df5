package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Utf8;
import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;

/** pg_column_size: the bytes that PostgreSQL would need for a value, if it compressed nothing. */
final class ValueSizes {
  private static final int HEADER = 4;
  private static final int LONGEST_SHORT = 126;
  private static final int ROW_HEADER = 23;
  private static final int ARRAY_HEADER = 16;
  private static final int DIGITS_OF_A_GROUP = 4;

  /** Takes the value, and whether it is a stored one, which may have a header of one byte. */
  private static final ScalarFunction SIZE =
      ScalarFunction.specialised(
          "column_size",
          call ->
              values -> size(values[0], call.arguments().getFirst().type(), (Boolean) values[1]));

  private ValueSizes() {}

  static void define(Signatures all) {
    all.define(
        "pg_column_size(any) int4",
        call ->
            SIZE.call(
                call.result(),
                call.rules().typed(call.get(0)),
                call.get(0) instanceof Column ? Expr.TRUE : Expr.FALSE));
  }

  private static long size(Object value, Type type, boolean stored) {
    int fixed = TypeIdentity.length(type);
    if (fixed > 0) {
      return fixed;
    }
    long content =
        switch (value) {
          case byte[] bytes -> bytes.length;
          case BigDecimal number -> Short.BYTES * (1 + groups(number));
          case List<?> fields when type instanceof Type.Row row -> ofRow(fields, row) - HEADER;
          case List<?> elements when type instanceof Type.Array(Type element, _) ->
              ofArray(elements, element) - HEADER;
          default -> Utf8.encodedLength(PostgresText.write(value, type, ZoneOffset.UTC));
        };
    return content + (stored && content <= LONGEST_SHORT ? 1 : HEADER);
  }

  /** A numeric is kept in groups of digits around its point, without zeros at either end. */
  private static long groups(BigDecimal number) {
    BigDecimal digits = number.stripTrailingZeros();
    return number.signum() == 0
        ? 0
        : Math.floorDiv(digits.precision() - digits.scale() - 1, DIGITS_OF_A_GROUP)
            - Math.floorDiv(-digits.scale(), DIGITS_OF_A_GROUP)
            + 1L;
  }

  private static long ofRow(List<?> fields, Type.Row row) {
    long size = aligned(ROW_HEADER + nullBits(fields), Long.BYTES);
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i) instanceof Object field) {
        Type type = row.fields().get(i).type();
        long own = size(field, type, true);
        boolean isShort = TypeIdentity.length(type) < 0 && own <= LONGEST_SHORT + 1;
        size = (isShort ? size : aligned(size, alignment(type))) + own;
      }
    }
    return size;
  }

  private static long ofArray(List<?> elements, Type element) {
    return elements.isEmpty()
        ? ARRAY_HEADER
        : aligned(ARRAY_HEADER + 2 * Integer.BYTES + nullBits(elements), Long.BYTES)
            + elements.stream()
                .filter(Objects::nonNull)
                .mapToLong(each -> aligned(size(each, element, false), alignment(element)))
                .sum();
  }

  private static long nullBits(List<?> values) {
    return values.stream().anyMatch(Objects::isNull) ? Math.ceilDiv(values.size(), Byte.SIZE) : 0;
  }

  private static int alignment(Type type) {
    int length = TypeIdentity.length(type);
    return length < 0 ? Integer.BYTES : type == Type.Simple.UUID ? 1 : Math.min(length, Long.BYTES);
  }

  private static long aligned(long size, int unit) {
    return Math.ceilDiv(size, unit) * unit;
  }
}
