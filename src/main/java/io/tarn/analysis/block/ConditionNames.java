package io.tarn.analysis.block;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.Suggestion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The names by which handlers and RAISE know SQLSTATEs. */
final class ConditionNames {
  private static final String CLASS_SUFFIX = "000";

  /** WHEN OTHERS lets a cancel and a failed assertion through. */
  private static final Set<String> ONLY_BY_NAME = Set.of("57014", "P0004");

  private static final ListMultimap<String, String> STATES = load();

  private ConditionNames() {}

  private static ListMultimap<String, String> load() {
    ImmutableListMultimap.Builder<String, String> states = ImmutableListMultimap.builder();
    try {
      Resources.readLines(
              Resources.getResource(ConditionNames.class, "conditions.txt"), StandardCharsets.UTF_8)
          .forEach(line ->
              states.put(
                  line.substring(0, line.indexOf(' ')), line.substring(line.indexOf(' ') + 1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return states.build();
  }

  /** The SQLSTATEs that a code or a name stands for; a few names have two. */
  static List<String> statesOf(String condition) {
    List<String> states =
        condition.matches("[0-9A-Z]{5}") ? List.of(condition) : STATES.get(condition);
    if (states.isEmpty()) {
      throw BlockError.UNKNOWN_CONDITION
          .error(condition)
          .withHint(Suggestion.didYouMean(condition, STATES.keySet()));
    }
    return states;
  }

  /** A code that ends in three zeros stands for its whole class. */
  static Predicate<SqlException> catching(List<String> conditions, Dialect dialect) {
    boolean others = conditions.contains("others");
    List<String> prefixes =
        conditions.stream()
            .filter(condition -> !condition.equals("others"))
            .flatMap(condition -> statesOf(condition).stream())
            .map(state -> state.endsWith(CLASS_SUFFIX) ? state.substring(0, 2) : state)
            .toList();
    return error -> {
      String state = error.code(dialect);
      return (others && !ONLY_BY_NAME.contains(state))
          || prefixes.stream().anyMatch(state::startsWith);
    };
  }
}
