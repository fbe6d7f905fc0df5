package io.tarn.ir.function.collation;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.OffsetTime;
import java.util.List;

/** The keys of the types that an engine would not compare as PostgreSQL does. */
public final class OrderKeys {
  /** The type of the keys that are numbers. */
  public static final Type.Decimal NUMBER = new Type.Decimal(Type.Decimal.MAX_PRECISION, 0);

  /** The place of an enum's label, from 1. */
  public static final ScalarFunction OF_LABEL =
      ScalarFunction.specialised(
          "label_place",
          call -> {
            List<String> labels = ((Type.Enumeration) Templates.argumentType(call, 0)).labels();
            return a -> labels.indexOf((String) a[0]) + 1L;
          });

  public static final ScalarFunction OF_INTERVAL =
      ScalarFunction.of("interval_length", a -> new BigDecimal(((Interval) a[0]).length()));

  /** The time in UTC, and then the offset. */
  public static final ScalarFunction OF_TIME_WITH_OFFSET =
      ScalarFunction.of("time_with_offset_key", a -> key((OffsetTime) a[0]));

  private static final int OFFSET_SPAN = 200_000;

  private OrderKeys() {}

  private static long key(OffsetTime time) {
    int offset = time.getOffset().getTotalSeconds();
    return (Timeline.microseconds(time.toLocalTime()) - offset * Timeline.SECOND) * OFFSET_SPAN
        - offset;
  }
}
