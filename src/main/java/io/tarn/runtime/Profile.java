package io.tarn.runtime;

import com.google.common.base.Splitter;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.ProfiledText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What each line has taken since a connection began to measure. Nothing is compiled meanwhile. */
final class Profile {
  private static final int MOST_INSTRUCTIONS = 20_000;

  private final Map<Position, Tally> tallies = new LinkedHashMap<>();
  private final Map<Source, Origin> origins = new HashMap<>();
  private final Tally overflow = new Tally();
  private long nanosOfCallees;
  private long rowsOfCallees;

  /** The module is the innermost that was running, of which dynamic SQL counts as a part. */
  private record Origin(ProfiledText.Kind kind, Dialect dialect, @Nullable CatalogObject module) {
    static Origin of(Frame frame) {
      List<CatalogObject> modules = frame.modules();
      return new Origin(
          frame.module() != null
              ? ProfiledText.Kind.ROUTINE
              : frame.caller() == null ? ProfiledText.Kind.REQUEST : ProfiledText.Kind.DYNAMIC,
          frame.program().dialect(),
          modules.isEmpty() ? null : modules.getFirst());
    }
  }

  private static final class Tally {
    long executions;
    long totalNanos;
    long ownNanos;
    long rows;
    long onEngine;
    long bytes;

    /** How many executions are under way, of which a recursive routine has several. */
    int depth;

    void add(Tally other) {
      executions = Math.max(executions, other.executions);
      totalNanos += other.totalNanos;
      ownNanos += other.ownNanos;
      rows += other.rows;
      onEngine += other.onEngine;
      bytes += other.bytes;
    }

    ProfiledText.Line at(int line) {
      return new ProfiledText.Line(
          line,
          executions,
          milliseconds(totalNanos),
          milliseconds(ownNanos),
          rows,
          onEngine,
          bytes);
    }
  }

  /** Runs the instruction at a frame's place, and returns its outcome. */
  boolean measure(Frame frame, Position position, BooleanSupplier instruction) {
    Tally tally = tallyAt(frame, position);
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
      tally.bytes += frame.bytesRead();
      nanosOfCallees = outerNanos + nanos;
      rowsOfCallees = outerRows + rows;
    }
  }

  /**
   * Dynamic SQL can have new text each time. Past a limit, it counts for its caller's total alone.
   */
  private Tally tallyAt(Frame frame, Position position) {
    if (tallies.size() >= MOST_INSTRUCTIONS) {
      return tallies.getOrDefault(position, overflow);
    }
    return tallies.computeIfAbsent(
        position,
        _ -> {
          origins.putIfAbsent(position.source(), Origin.of(frame));
          return new Tally();
        });
  }

  /** The texts whose code a reader may see, in the order in which they first ran. */
  List<ProfiledText> texts(Rights reader) {
    Map<Source, Map<Integer, Tally>> lines = new LinkedHashMap<>();
    tallies.forEach((position, tally) ->
        lines
            .computeIfAbsent(position.source(), _ -> new TreeMap<>())
            .computeIfAbsent(position.fileLine(), _ -> new Tally())
            .add(tally));
    List<ProfiledText> texts = new ArrayList<>();
    lines.forEach((source, ofSource) -> {
      Origin origin = Objects.requireNonNull(origins.get(source));
      if (origin.module() == null || reader.holds(Privilege.VIEW_DEFINITION, origin.module())) {
        texts.add(
            new ProfiledText(
                source.name(),
                origin.kind(),
                origin.dialect().id(),
                source.firstLine(),
                Secrets.masked(source.text()),
                ofSource.entrySet().stream()
                    .map(line -> line.getValue().at(line.getKey()))
                    .toList()));
      }
    });
    return texts;
  }

  /** A row for each line of those texts that ran. */
  List<@Nullable Object[]> rows(Rights reader) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (ProfiledText text : texts(reader)) {
      List<String> written = Splitter.on('\n').trimResults().splitToList(text.text());
      for (ProfiledText.Line line : text.lines()) {
        rows.add(
            new Object[] {
              text.name(),
              (long) line.line(),
              line.executions(),
              line.totalMs(),
              line.ownMs(),
              line.rows(),
              line.engineExecutions(),
              written.get(line.line() - text.firstLine())
            });
      }
    }
    return rows;
  }

  static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos / 1000, 3);
  }
}
