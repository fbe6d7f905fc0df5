package io.tarn.bench;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A file of set-up SQL, followed by sections that each start with {@code -- race NAME TARGET}. In a
 * section, the line that ends in {@code -- timed} is measured, and {@code {n}} is the round's
 * number.
 */
record Workloads(String setUp, List<Workload> all) {
  private static final Pattern SECTION =
      Pattern.compile(
          "(\\S+) (\\d+)\\n((?s).*?)^([^\\n]*); -- timed\\n((?s).*)", Pattern.MULTILINE);
  private static final int WARM_UPS = 2;
  private static final int ROUNDS = 5;

  /** Runs SQL, and gives the rows of all its results. */
  interface Client {
    List<List<String>> rows(String sql) throws Exception;
  }

  /** The target is how many times as fast as PostgreSQL it should be. */
  record Workload(String name, int target, String before, String timed, String after) {}

  /** One way of running a workload's timed statement. The rest goes through {@code tables}. */
  record Entrant(Client tables, Client calls, UnaryOperator<String> spelling) {
    static Entrant of(Client client) {
      return new Entrant(client, client, sql -> sql);
    }
  }

  static String text(String file) throws IOException {
    return Resources.toString(Resources.getResource("procedures/" + file), StandardCharsets.UTF_8);
  }

  static Workloads parse(String text) {
    String[] parts = text.split("(?m)^-- race ", -1);
    return new Workloads(parts[0], Arrays.stream(parts).skip(1).map(Workloads::workload).toList());
  }

  private static Workload workload(String section) {
    Matcher parts = SECTION.matcher(section);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a workload: " + section);
    }
    return new Workload(
        parts.group(1),
        Integer.parseInt(parts.group(2)),
        parts.group(3),
        parts.group(4),
        parts.group(5));
  }

  /**
   * Runs the entrants in turns, and gives the median milliseconds of each.
   *
   * @param shareTables whether they do, so that only their timed answers can be equal
   */
  static List<Double> race(Workload workload, List<Entrant> entrants, boolean shareTables)
      throws Exception {
    List<List<Double>> laps = entrants.stream().<List<Double>>map(_ -> new ArrayList<>()).toList();
    for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
      Set<List<List<String>>> answers = new HashSet<>();
      for (int i = 0; i < entrants.size(); i++) {
        Entrant entrant = entrants.get(i);
        int turn = shareTables ? (i + 1) * (WARM_UPS + ROUNDS) + round : round;
        entrant.tables().rows(numbered(workload.before(), turn));
        String timed = entrant.spelling().apply(numbered(workload.timed(), round));
        long start = System.nanoTime();
        List<List<String>> answer = new ArrayList<>(entrant.calls().rows(timed));
        laps.get(i).add((System.nanoTime() - start) / 1e6);
        answer.addAll(shareTables ? List.of() : entrant.tables().rows(workload.after()));
        answers.add(answer);
      }
      if (answers.size() > 1) {
        throw new AssertionError(workload.name() + " has different answers: " + answers);
      }
    }
    List<Double> medians =
        laps.stream().map(each -> Race.median(each.subList(WARM_UPS, each.size()))).toList();
    System.err.printf(
        Locale.ROOT,
        "  %-20s %s ms%n",
        workload.name(),
        medians.stream().map("%8.1f"::formatted).collect(Collectors.joining(" ")));
    return medians;
  }

  private static String numbered(String sql, int round) {
    return sql.replace("{n}", Integer.toString(round));
  }
}
