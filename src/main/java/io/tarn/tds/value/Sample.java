package io.tarn.tds.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first values of a column, without the NULLs.
 *
 * @param complete whether the column has no others
 */
public record Sample(List<Object> values, boolean complete) {
  public static final Sample UNKNOWN = new Sample(List.of(), false);

  public static Sample of(@Nullable Object only) {
    return new Sample(only == null ? List.of() : List.of(only), true);
  }
}
