package io.tarn.runtime.memory;

import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.plan.WindowFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles window functions. The rows come out in the order of the last, as in PostgreSQL. */
final class Windows {
  private static final WindowFrame UP_TO_PEERS =
      new WindowFrame(
          WindowFrame.Unit.RANGE,
          new WindowFrame.Bound(WindowFrame.Side.UNBOUNDED_PRECEDING, null),
          new WindowFrame.Bound(WindowFrame.Side.CURRENT_ROW, null),
          null);

  /** Each row's frame is added up anew if its start moves, so it must be short. */
  private static final long LONGEST_DISTANCE = 100;

  /**
   * A row in its sorted partition.
   *
   * @param firstPeer where the rows start that the order holds equal to it
   * @param peersEnd where they end
   * @param group how many runs of such rows lie before
   */
  private record Place(
      List<@Nullable Object[]> rows, int index, int firstPeer, int peersEnd, long group) {
    @Nullable Object[] row() {
      return rows.get(index);
    }
  }

  /** Gives the values of one partition's rows, which it is shown in their order. */
  @FunctionalInterface
  private interface Valuation {
    @Nullable Object at(Place place);
  }

  private final MemoryQuery query;

  /** What is kept of each row. */
  private final List<Expr> values = new ArrayList<>();

  Windows(MemoryQuery query) {
    this.query = query;
  }

  static boolean supports(Expr.Window window) {
    Expr.Aggregate call = window.call();
    WindowFrame frame = Objects.requireNonNullElse(window.frame(), UP_TO_PEERS);
    boolean isPlain =
        call.filter() == null
            && call.order().isEmpty()
            && frame.exclusion() == null
            && isPlain(frame.start(), frame)
            && isPlain(frame.end(), frame);
    return switch (call.function()) {
      case ROW_NUMBER, RANK, DENSE_RANK -> true;
      case LAG, LEAD ->
          isPlain
              && call.arguments().size() == 3
              && call.arguments().getFirst().type().equals(call.type())
              && call.arguments().get(1) instanceof Expr.Constant(Long _, _)
              && call.arguments().getLast().type().equals(call.type());
      case FIRST_VALUE, LAST_VALUE ->
          isPlain && call.arguments().getFirst().type().equals(call.type());
      default ->
          isPlain
              && Accumulator.supports(call)
              && (frame.start().side() == WindowFrame.Side.UNBOUNDED_PRECEDING
                  || (frame.unit() == WindowFrame.Unit.ROWS
                      && frame.end().side() != WindowFrame.Side.UNBOUNDED_FOLLOWING));
    };
  }

  private static boolean isPlain(WindowFrame.Bound bound, WindowFrame frame) {
    return bound.distance() == null
        || (frame.unit() == WindowFrame.Unit.ROWS
            && bound.distance() instanceof Expr.Constant(Long distance, _)
            && distance <= LONGEST_DISTANCE);
  }

  Step step(Plan.Window node, Step next) {
    Gathering gathering = new Gathering(query);
    List<Column> columns = new ArrayList<>(gathering.read(node.input()));
    values.addAll(columns);
    int firstResult = columns.size();
    for (Computed function : node.functions()) {
      columns.add(function.column());
      values.add(Expr.bigint(0));
    }
    List<Consumer<List<@Nullable Object[]>>> passes = new ArrayList<>();
    for (Computed function : node.functions()) {
      Expr.Window window = (Expr.Window) function.value();
      var partition =
          Gathering.appended(
              window.partition().stream().map(key -> new SortKey(key, false, false)).toList(),
              values);
      var order = Gathering.appended(window.order(), values);
      Supplier<Valuation> valuation = valuation(window);
      int target = firstResult + passes.size();
      passes.add((List<@Nullable Object[]> rows) -> {
        rows.sort(partition.thenComparing(order));
        for (int from = 0, to; from < rows.size(); from = to) {
          to = endOfRun(rows, from, partition);
          fill(rows.subList(from, to), order, valuation.get(), target);
        }
      });
    }
    Supplier<List<@Nullable Object[]>> input = gathering.all(node.input(), values);
    return query.giving(
        columns,
        () -> {
          List<@Nullable Object[]> rows = input.get();
          passes.forEach(pass -> pass.accept(rows));
          return rows;
        },
        next);
  }

  private static int endOfRun(
      List<@Nullable Object[]> rows, int from, Comparator<@Nullable Object[]> order) {
    int end = from + 1;
    while (end < rows.size() && order.compare(rows.get(from), rows.get(end)) == 0) {
      end++;
    }
    return end;
  }

  private static void fill(
      List<@Nullable Object[]> rows,
      Comparator<@Nullable Object[]> order,
      Valuation valuation,
      int target) {
    long group = 0;
    for (int from = 0, to; from < rows.size(); from = to, group++) {
      to = endOfRun(rows, from, order);
      for (int i = from; i < to; i++) {
        rows.get(i)[target] = valuation.at(new Place(rows, i, from, to, group));
      }
    }
  }

  /** Has a value kept with each row, and returns its index there. */
  private int keep(Expr value) {
    values.add(value);
    return values.size() - 1;
  }

  private Supplier<Valuation> valuation(Expr.Window window) {
    Expr.Aggregate call = window.call();
    WindowFrame frame = Objects.requireNonNullElse(window.frame(), UP_TO_PEERS);
    return switch (call.function()) {
      case ROW_NUMBER -> () -> place -> place.index + 1L;
      case RANK -> () -> place -> place.firstPeer + 1L;
      case DENSE_RANK -> () -> place -> place.group + 1;
      case LAG, LEAD -> neighbour(call);
      case FIRST_VALUE, LAST_VALUE -> {
        int value = keep(call.arguments().getFirst());
        boolean takesFirst = call.function() == AggregateFunction.FIRST_VALUE;
        yield () ->
            place -> {
              int from = edge(frame, false, place);
              int to = edge(frame, true, place);
              return from < to ? place.rows.get(takesFirst ? from : to - 1)[value] : null;
            };
      }
      default -> aggregate(call, frame);
    };
  }

  private Supplier<Valuation> neighbour(Expr.Aggregate call) {
    int value = keep(call.arguments().getFirst());
    int otherwise = keep(call.arguments().getLast());
    long distance = (Long) Objects.requireNonNull(Evaluator.constant(call.arguments().get(1)));
    long step = call.function() == AggregateFunction.LAG ? -distance : distance;
    return () ->
        place ->
            step >= -place.index && step < place.rows.size() - place.index
                ? place.rows.get(place.index + (int) step)[value]
                : place.row()[otherwise];
  }

  private Supplier<Valuation> aggregate(Expr.Aggregate call, WindowFrame frame) {
    Supplier<Accumulator> start =
        Accumulator.of(
            call,
            input -> {
              int index = keep(input);
              return (_, row) -> row[index];
            });
    return () ->
        new Valuation() {
          private Accumulator accumulator = start.get();
          private int from;
          private int to;
          private @Nullable Object result = accumulator.result();

          @Override
          public @Nullable Object at(Place place) {
            int newFrom = edge(frame, false, place);
            int newTo = Math.max(newFrom, edge(frame, true, place));
            if (newFrom == from && newTo == to) {
              return result;
            }
            if (newFrom != from) {
              accumulator = start.get();
              from = newFrom;
              to = newFrom;
            }
            for (; to < newTo; to++) {
              accumulator.add(query.host(), place.rows.get(to));
            }
            result = accumulator.result();
            return result;
          }
        };
  }

  /** Where a row's frame starts, or the place after its end. */
  private static int edge(WindowFrame frame, boolean isEnd, Place place) {
    WindowFrame.Bound bound = isEnd ? frame.end() : frame.start();
    long own = place.index + (isEnd ? 1L : 0L);
    long distance = bound.distance() instanceof Expr.Constant(Long rows, _) ? rows : 0;
    long edge =
        switch (bound.side()) {
          case UNBOUNDED_PRECEDING -> 0;
          case PRECEDING -> own - distance;
          case CURRENT_ROW ->
              frame.unit() == WindowFrame.Unit.ROWS
                  ? own
                  : isEnd ? place.peersEnd : place.firstPeer;
          case FOLLOWING -> own + distance;
          case UNBOUNDED_FOLLOWING -> place.rows.size();
        };
    return Math.clamp(edge, 0, place.rows.size());
  }
}
