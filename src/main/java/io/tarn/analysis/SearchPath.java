package io.tarn.analysis;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The value of PostgreSQL's search_path: names with commas between them, which fold unless quoted.
 */
final class SearchPath {
  private static final Pattern ENTRY = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s]++");

  private SearchPath() {}

  static List<String> names(String setting) {
    return ENTRY
        .matcher(setting)
        .results()
        .map(entry ->
            entry.group(1) == null
                ? entry.group().toLowerCase(Locale.ROOT)
                : entry.group(1).replace("\"\"", "\""))
        .toList();
  }
}
