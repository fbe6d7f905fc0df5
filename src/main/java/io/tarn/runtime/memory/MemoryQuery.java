package io.tarn.runtime.memory;

import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.schema.Table;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run in the JVM, one run at a time. Joins and correlated subqueries are
 * nested loops, in which the conditions go down to the sources and are answered there from hash
 * indexes. Unlike an engine, it holds arrays of any shape, and calls a function only for the rows
 * that reach it.
 */
public final class MemoryQuery {
  /** Past this many rows an engine is faster, if the query can be given to one. */
  static final int MOST_ROWS = 50_000;

  private static final int ROWS_BETWEEN_POLLS = 1024;

  final Registers registers = new Registers();
  final Fit fit;

  /** Whether the statement runs often enough for more indexes to pay. */
  final boolean repeats;

  private final List<BooleanSupplier> atStart = new ArrayList<>();
  private final List<Runnable> atEnd = new ArrayList<>();
  private final IdentityHashMap<Plan.Scan, List<SortKey>> orders = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Supplier<List<?>>> valueLists = new IdentityHashMap<>();
  private final Set<Plan> runOnce = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Step whole;
  private final List<Column> columns;

  /** Whether it passes on a table function's rows, of which there may be any number. */
  private final boolean mayBeLong;

  private List<@Nullable Object[]> result = List.of();
  private long rowsLeft;
  private boolean hasNumbered;
  private boolean restsOnSizes;

  /** Ends a run that an engine would do faster. */
  @SuppressWarnings("serial")
  public static final class TooLarge extends RuntimeException {
    TooLarge() {
      super(null, null, false, false);
    }
  }

  public MemoryQuery(Plan plan, Fit fit, boolean repeats, Host host) {
    registers.serve(host);
    this.fit = fit;
    this.repeats = repeats;
    this.columns = plan.columns();
    this.mayBeLong = Contents.of(plan).plans().anyMatch(Plan.RoutineScan.class::isInstance);
    willRunOnce(plan);
    int[] outputs = plan.columns().stream().mapToInt(registers::place).toArray();
    this.whole = feed(plan, List.of(), () -> result.add(registers.get(outputs)));
    registers.allocate();
  }

  public boolean repeats() {
    return repeats;
  }

  /** Whether the tables' sizes at the time decided how it runs. */
  public boolean restsOnSizes() {
    return restsOnSizes;
  }

  long estimateRows(Table table) {
    restsOnSizes = true;
    return host().estimateRows(table);
  }

  /** Runs the query. Returns null, having done nothing, if a table's rows are not at hand. */
  public @Nullable List<@Nullable Object[]> rows(Host host) {
    registers.serve(host);
    hasNumbered = false;
    try {
      for (int i = 0; i < atStart.size(); i++) {
        if (!atStart.get(i).getAsBoolean()) {
          return null;
        }
      }
      rowsLeft = fit.bounded() ? MOST_ROWS : Long.MAX_VALUE;
      result = mayBeLong ? host.spilling(columns) : new ArrayList<>(1);
      whole.run();
      return result;
    } finally {
      result = List.of();
      for (int i = 0; i < atEnd.size(); i++) {
        atEnd.get(i).run();
      }
    }
  }

  /** Whether a node is in no inner loop, so that nothing is gained by keeping its rows. */
  boolean runsOnce(Plan node) {
    return runOnce.contains(node);
  }

  /** Whether an error in a value may lie in a row that an engine would not have computed. */
  public boolean mayErrNeedlessly() {
    return fit.mayComputeUnread() && !hasNumbered;
  }

  /** The values of a subquery that reads no outer column, which all its readers share. */
  Supplier<List<?>> valuesOf(Plan rows, Supplier<Supplier<List<?>>> compilation) {
    Supplier<List<?>> values = valueLists.get(rows);
    if (values == null) {
      values = compilation.get();
      valueLists.put(rows, values);
    }
    return values;
  }

  /** Notes that a node runs once, and with it those that it reads only once. */
  void willRunOnce(Plan node) {
    runOnce.add(node);
    switch (node) {
      case Plan.Project project -> willRunOnce(project.input());
      case Plan.Filter filter -> willRunOnce(filter.input());
      case Plan.Limit limit -> willRunOnce(limit.input());
      case Plan.Sort sort -> willRunOnce(sort.input());
      case Plan.Aggregate aggregate -> willRunOnce(aggregate.input());
      case Plan.Numbered numbered -> willRunOnce(numbered.input());
      case Plan.Window window -> willRunOnce(window.input());
      case Plan.Shared shared -> willRunOnce(shared.input());
      case Plan.UnionAll union -> union.inputs().forEach(this::willRunOnce);
      case Plan.Join(Plan.JoinKind kind, Plan left, _, _, _) when kind == Plan.JoinKind.LEFT ->
          willRunOnce(left);
      default -> {}
    }
  }

  Host host() {
    return registers.bindings();
  }

  /** Has each run start with a step that says whether it can be done here. */
  void atStart(BooleanSupplier preparation) {
    atStart.add(preparation);
  }

  /** Has something forgotten after each run. */
  void atEnd(Runnable forgetting) {
    atEnd.add(forgetting);
  }

  /** Computes a value at most once in each run. */
  <T> Supplier<T> remembered(Supplier<T> computation) {
    List<T> known = new ArrayList<>(1);
    atEnd(known::clear);
    return () -> {
      if (known.isEmpty()) {
        known.add(computation.get());
      }
      return known.getFirst();
    };
  }

  /** Counts a row that has been read. */
  void spend() {
    if (--rowsLeft < 0) {
      throw new TooLarge();
    }
    if (rowsLeft % ROWS_BETWEEN_POLLS == 0) {
      host().poll();
    }
  }

  /** Has a table's index give a plan's rows in an order, and returns whether it can. */
  boolean arrange(Plan plan, List<SortKey> keys) {
    if (repeats
        && fit.stopsEarly()
        && fit.bounded()
        && Ordering.of(plan, keys) instanceof Ordering(Plan.Scan scan, var own)) {
      orders.put(scan, own);
      return true;
    }
    return false;
  }

  /**
   * Runs the next step for each row of a plan that meets the conditions, which may read columns
   * from outside it.
   */
  Step feed(Plan plan, List<Expr> conditions, Step next) {
    return switch (plan) {
      case Plan.Filter(var input, var condition) -> {
        Conditions own = Conditions.of(condition);
        yield own.fixed().isEmpty()
            ? feed(input, Conditions.both(own.movable(), conditions), next)
            : feed(input, own.movable(), testing(Conditions.both(own.fixed(), conditions), next));
      }
      case Plan.Shared(_, var input) -> feed(input, conditions, next);
      case Plan.Project project -> project(project, conditions, next);
      case Plan.Join join -> new Joins(this).feed(join, conditions, next);
      case Plan.Scan scan -> table(scan, false, conditions, next);
      case Plan.Locking(Plan.Scan scan, boolean waits) -> {
        if (!waits) {
          atStart(() -> {
            host().lockAtOnce(scan.table());
            return true;
          });
        }
        yield table(scan, true, conditions, next);
      }
      default -> new Lookup(this, plan, conditions, next).step();
    };
  }

  private Step table(Plan.Scan scan, boolean locks, List<Expr> conditions, Step next) {
    List<SortKey> order = Objects.requireNonNullElse(orders.remove(scan), List.of());
    return new TableSource(this, scan, locks, conditions, order, next)::run;
  }

  /** Gives all the rows of a node that takes no conditions. */
  Step produce(Plan plan, Step next) {
    return switch (plan) {
      case Plan.Values values -> values(values, next);
      case Plan.SessionScan scan -> {
        Evaluation[] arguments = compile(scan.arguments());

        boolean[] wanted = wanted(scan);
        yield giving(
            scan.columns(),
            () ->
                scan.table() instanceof SessionTable.Searchable table
                    ? table.all(host().session(), wanted)
                    : scan.table().rows(host().session(), registers.values(arguments)),
            next);
      }
      case Plan.TableCall call -> {
        Evaluation[] arguments = compile(call.arguments());
        TableFunction.RowsBody body = call.function().java().bodyFor(call);
        yield giving(call.columns(), () -> body.apply(registers.values(arguments)), next);
      }
      case Plan.RoutineScan call -> {
        Evaluation[] arguments = compile(call.arguments());
        yield giving(call.columns(), () -> host().rows(call, registers.values(arguments)), next);
      }
      case Plan.Numbered numbered -> numbered(numbered, next);
      case Plan.Expand expand -> expand(expand, next);
      case Plan.UnionAll union -> union(union, next);
      case Plan.Recursive recursive -> Turns.step(this, recursive, next);
      case Plan.Limit limit -> limit(limit, next);
      case Plan.Sort sort -> new Gathering(this).sort(sort, next);
      case Plan.Aggregate aggregate -> new Gathering(this).aggregate(aggregate, next);
      case Plan.Window window -> new Windows(this).step(window, next);
      default -> throw new IllegalArgumentException("does not fit: " + plan.getClass());
    };
  }

  boolean[] wanted(Plan plan) {
    return Booleans.toArray(plan.columns().stream().map(registers::isRead).toList());
  }

  Step giving(List<Column> columns, Supplier<List<@Nullable Object[]>> source, Step next) {
    int[] places = registers.placesOf(columns);
    return () -> {
      List<@Nullable Object[]> rows = source.get();
      if (rows.size() > rowsLeft) {
        throw new TooLarge();
      }
      for (@Nullable Object[] row : rows) {
        spend();
        registers.set(places, row);
        if (!next.run()) {
          return false;
        }
      }
      return true;
    };
  }

  Step testing(List<Expr> conditions, Step next) {
    return testing(compile(conditions), next);
  }

  Step testing(Evaluation[] tests, Step next) {
    if (tests.length == 0) {
      return next;
    }
    return () -> {
      for (Evaluation test : tests) {
        if (!test.holds(registers.bindings(), registers.row())) {
          return true;
        }
      }
      return next.run();
    };
  }

  Evaluation compile(Expr expr) {
    return registers.compile(new Subqueries(this).expr(expr));
  }

  Evaluation[] compile(List<? extends Expr> exprs) {
    return exprs.stream().map(this::compile).toArray(Evaluation[]::new);
  }

  private Step project(Plan.Project project, List<Expr> conditions, Step next) {
    List<Computed> computed =
        project.outputs().stream()
            .filter(output -> !output.column().equals(output.value()))
            .toList();
    Map<Column, Expr> cheap = new HashMap<>();
    List<Column> costly = new ArrayList<>();
    for (Computed output : computed) {
      if (Contents.of(output.value()).isRepeatable()) {
        cheap.put(output.column(), output.value());
      } else {
        costly.add(output.column());
      }
    }
    Conditions.Split split = Conditions.avoiding(conditions, costly);
    Step tested = testing(split.others(), next);
    List<Computed> needed =
        computed.stream()
            .filter(output ->
                registers.isRead(output.column()) || Fit.callsOut(Contents.of(output.value())))
            .toList();
    int[] places = registers.placesOf(Computed.columnsOf(needed));
    Evaluation[] values = compile(needed.stream().map(Computed::value).toList());
    return feed(
        project.input(),
        Rewriter.substituting(cheap).exprs(split.chosen()),
        computing(places, values, tested));
  }

  private Step computing(int[] places, Evaluation[] values, Step next) {
    return values.length == 0
        ? next
        : () -> {
          registers.compute(places, values);
          return next.run();
        };
  }

  private Step values(Plan.Values values, Step next) {
    List<Evaluation[]> cells = values.rows().stream().map(this::compile).toList();
    return cells.size() == 1
        ? computing(registers.placesOf(values.columns()), cells.getFirst(), next)
        : giving(values.columns(), () -> Lists.transform(cells, registers::values), next);
  }

  private Step numbered(Plan.Numbered numbered, Step next) {
    Evaluation[] number = {
      (_, _) -> {
        hasNumbered = true;
        rowsLeft = Long.MAX_VALUE;
        return host().next(numbered);
      }
    };
    Step numbering = computing(registers.placesOf(List.of(numbered.number())), number, next);
    return fit.hasEffects() || Fit.isOneRow(numbered.input())
        ? feed(numbered.input(), List.of(), numbering)
        : new Gathering(this).buffered(numbered.input(), numbering);
  }

  private Step expand(Plan.Expand expand, Step next) {
    List<Column> added =
        expand.columns().subList(expand.input().columns().size(), expand.columns().size());
    Evaluation[] arrays = compile(expand.arrays().stream().map(Computed::value).toList());
    return feed(
        expand.input(), List.of(), giving(added, () -> sideBySide(registers.values(arrays)), next));
  }

  /** Rows of the arrays' elements, each followed by its number. */
  private static List<@Nullable Object[]> sideBySide(@Nullable Object[] arrays) {
    int longest =
        Arrays.stream(arrays)
            .mapToInt(array -> array instanceof List<?> all ? all.size() : 0)
            .max()
            .orElse(0);
    return new AbstractList<>() {
      @Override
      public @Nullable Object[] get(int index) {
        @Nullable Object[] row = new Object[arrays.length + 1];
        for (int i = 0; i < arrays.length; i++) {
          row[i] = arrays[i] instanceof List<?> all && index < all.size() ? all.get(index) : null;
        }
        row[arrays.length] = index + 1L;
        return row;
      }

      @Override
      public int size() {
        return longest;
      }
    };
  }

  private Step union(Plan.UnionAll union, Step next) {
    int[] places = registers.placesOf(union.columns());
    List<Step> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      int[] own =
          IntStream.range(0, places.length)
              .map(i -> places[i] < 0 ? -1 : registers.place(input.columns().get(i)))
              .toArray();
      inputs.add(
          feed(
              input,
              List.of(),
              () -> {
                registers.set(places, registers.get(own));
                return next.run();
              }));
    }
    return () -> inputs.stream().allMatch(Step::run);
  }

  private Step limit(Plan.Limit limit, Step next) {
    Evaluation offset = compile(Objects.requireNonNullElse(limit.offset(), Expr.bigint(0)));
    Evaluation count =
        compile(Objects.requireNonNullElse(limit.count(), Expr.bigint(Long.MAX_VALUE)));
    var state =
        new Object() {
          long toSkip;
          long toGive;
          boolean wantsMore;
        };
    Step input =
        feed(
            limit.input(),
            List.of(),
            () -> {
              if (state.toSkip-- > 0) {
                return true;
              }
              state.wantsMore = next.run();
              return state.wantsMore && --state.toGive > 0;
            });
    return () -> {
      state.toSkip = (Long) Objects.requireNonNull(registers.value(offset));
      state.toGive = (Long) Objects.requireNonNull(registers.value(count));
      state.wantsMore = true;
      if (state.toGive > 0) {
        input.run();
      }
      return state.wantsMore;
    };
  }
}
