package io.tarn.tables;

import io.tarn.ir.plan.Plan;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a scan at one moment, in portions that can be read apart.
 *
 * @param reader gives a plan with the scan's columns for the portions at some places, of which
 *     there is at least one
 */
public record Portions(List<Portion> all, Function<List<Integer>, Plan> reader) {
  /**
   * Usually a file.
   *
   * @param version is the same only for the same rows; null for changes that are not committed
   */
  public record Portion(@Nullable String version, long bytes) {}
}
