package io.tarn.runtime;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What each line has taken since a connection began to measure. Nothing is compiled meanwhile. */
final class Profile {
  private static final int MOST_INSTRUCTIONS = 20_000;

  private final Map<Position, Tally> tallies = new LinkedHashMap<>();
  private final Tally overflow = new Tally();
  private long nanosOfCallees;
  private long rowsOfCallees;

  private static final class Tally {
    long executions;
    long totalNanos;
    long ownNanos;
    long rows;
    long onEngine;

    /** How many executions are under way, of which a recursive routine has several. */
    int depth;

    void add(Tally other) {
      executions = Math.max(executions, other.executions);
      totalNanos += other.totalNanos;
      ownNanos += other.ownNanos;
      rows += other.rows;
      onEngine += other.onEngine;
    }
  }

  /** Runs the instruction at a frame's place, and returns its outcome. */
  boolean measure(Frame frame, Position position, BooleanSupplier instruction) {
    Tally tally = tallyAt(position);
    Outcome outcome = frame.connection().outcome();
    long outerNanos = nanosOfCallees;
    long outerRows = rowsOfCallees;
    long rowsBefore = outcome.allRows();
    nanosOfCallees = 0;
    rowsOfCallees = 0;
    tally.depth++;
    long start = System.nanoTime();
    try {
      return instruction.getAsBoolean();
    } finally {
      long nanos = System.nanoTime() - start;
      long rows = outcome.allRows() - rowsBefore;
      tally.executions++;
      tally.totalNanos += --tally.depth == 0 ? nanos : 0;
      tally.ownNanos += nanos - nanosOfCallees;
      tally.rows += rows - rowsOfCallees;
      tally.onEngine += frame.usesEngine() ? 1 : 0;
      nanosOfCallees = outerNanos + nanos;
      rowsOfCallees = outerRows + rows;
    }
  }

  /**
   * Dynamic SQL can have new text each time. Past a limit, it counts for its caller's total alone.
   */
  private Tally tallyAt(Position position) {
    return tallies.size() < MOST_INSTRUCTIONS
        ? tallies.computeIfAbsent(position, _ -> new Tally())
        : tallies.getOrDefault(position, overflow);
  }

  /** A row for each line: the texts in the order in which they first ran, and each in its own. */
  List<@Nullable Object[]> rows() {
    Map<Source, Map<Integer, Tally>> lines = new LinkedHashMap<>();
    tallies.forEach((position, tally) ->
        lines
            .computeIfAbsent(position.source(), _ -> new TreeMap<>())
            .computeIfAbsent(position.line(), _ -> new Tally())
            .add(tally));
    List<@Nullable Object[]> rows = new ArrayList<>();
    lines.forEach((source, ofSource) -> {
      List<String> text = source.text().lines().toList();
      ofSource.forEach(
          (line, tally) -> rows.add(row(source, line, text.get(line - source.firstLine()), tally)));
    });
    return rows;
  }

  private static @Nullable Object[] row(Source source, int line, String text, Tally tally) {
    return new Object[] {
      source.name(),
      (long) line,
      tally.executions,
      milliseconds(tally.totalNanos),
      milliseconds(tally.ownNanos),
      tally.rows,
      tally.onEngine,
      text.strip()
    };
  }

  static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos / 1000, 3);
  }
}
