package io.tarn.sqlfile;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One thing that a SQL file does. docs/testing.md describes the format. */
sealed interface Step {
  /** The line of the file on which the step starts. */
  int line();

  /** SQL to run, and the lines that say what it must give. */
  record Request(int line, String sql, List<String> expected) implements Step {}

  /** A line that starts with a dot, and the text of the {@code |} lines below it. */
  record Directive(int line, String name, String argument, String body) implements Step {}

  Pattern EXPECTATION = Pattern.compile("(>>\\*?|[>!~#])( .*)?");
  Pattern DIRECTIVE = Pattern.compile("\\.([a-z]+) *(.*)");

  static List<Step> parse(List<String> written) {
    List<String> lines =
        written.stream()
            .map(line -> Example.calledBy(line).map(Example::sql).orElse(line))
            .toList();
    List<Step> steps = new ArrayList<>();
    int next = 0;
    while (next < lines.size()) {
      int start = next;
      Matcher directive = DIRECTIVE.matcher(lines.get(start));
      if (directive.matches()) {
        next = skip(lines, start + 1, line -> line.startsWith("|"));
        String body =
            lines.subList(start + 1, next).stream()
                .map(line -> line.substring(line.startsWith("| ") ? 2 : 1) + "\n")
                .collect(Collectors.joining());
        steps.add(new Directive(start + 1, directive.group(1), directive.group(2).strip(), body));
      } else if (lines.get(start).isBlank() || lines.get(start).startsWith("--")) {
        next++;
      } else {
        Predicate<String> expectation = EXPECTATION.asMatchPredicate();
        int end = skip(lines, start, expectation.or(DIRECTIVE.asMatchPredicate()).negate());
        next = skip(lines, end, expectation);
        String sql = String.join("\n", lines.subList(start, end));
        steps.add(new Request(start + 1, sql, lines.subList(end, next)));
      }
    }
    return steps;
  }

  private static int skip(List<String> lines, int from, Predicate<String> skipped) {
    int next = from;
    while (next < lines.size() && skipped.test(lines.get(next))) {
      next++;
    }
    return next;
  }
}
