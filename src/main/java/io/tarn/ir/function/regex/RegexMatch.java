package io.tarn.ir.function.regex;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A match in a text.
 *
 * @param bounds the start and end of the whole match and of each group; -1 for a group that took no
 *     part
 */
@SuppressWarnings("ArrayRecordComponent")
record RegexMatch(String text, int[] bounds) {
  int start(int group) {
    return 2 * group < bounds.length ? bounds[2 * group] : -1;
  }

  int end(int group) {
    return 2 * group < bounds.length ? bounds[2 * group + 1] : -1;
  }

  @Nullable String group(int group) {
    return start(group) < 0 ? null : text.substring(start(group), end(group));
  }

  /** The groups, or the whole match if there are none. */
  List<@Nullable String> parts() {
    List<@Nullable String> parts = new ArrayList<>();
    for (int group = bounds.length == 2 ? 0 : 1; 2 * group < bounds.length; group++) {
      parts.add(group(group));
    }
    return parts;
  }
}
