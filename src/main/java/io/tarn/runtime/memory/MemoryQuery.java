package io.tarn.runtime.memory;

import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.array.Progressions;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.session.SessionState;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a query in the JVM. Joins and correlated subqueries are nested loops, in which the
 * conditions go down to the sources and are answered there from hash indexes. Unlike an engine, it
 * holds arrays of any shape, and calls a function only for the rows that reach it.
 */
public final class MemoryQuery {
  /** Past this many rows an engine is faster, if the query can be given to one. */
  private static final int MOST_ROWS = 50_000;

  private static final int ROWS_BETWEEN_POLLS = 1024;

  final Registers registers;
  private final Runnable poll;
  private final RoutineRows routines;
  private long rowsLeft;

  /** Calls a user's table function. */
  @FunctionalInterface
  public interface RoutineRows {
    List<@Nullable Object[]> of(Plan.RoutineScan call, @Nullable Object[] arguments);
  }

  @SuppressWarnings("serial")
  private static final class TooLarge extends RuntimeException {
    TooLarge() {
      super(null, null, false, false);
    }
  }

  private MemoryQuery(Bindings bindings, Runnable poll, RoutineRows routines, long mostRows) {
    this.routines = routines;
    this.registers = new Registers(bindings);
    this.poll = poll;
    this.rowsLeft = mostRows;
  }

  /** Which plans are run here. */
  public enum Fit {
    NONE,
    /** It is tried, and given up if it has many rows. */
    WHILE_SMALL,
    ALWAYS;

    public static Fit of(Plan plan) {
      List<Plan> nodes = Contents.of(plan).plans().toList();
      boolean readsCatalog =
          nodes.stream()
              .anyMatch(node -> node instanceof Plan.SessionScan(SessionTable.Searchable _, _, _));
      boolean hasSeries =
          nodes.stream()
              .anyMatch(node ->
                  node instanceof Plan.TableCall call && call.function().equals(Progressions.ROWS));
      if (!(readsCatalog || hasSeries || nodes.stream().anyMatch(Plan.Expand.class::isInstance))
          || !nodes.stream().allMatch(Fit::isSupported)
          || hasTwins(nodes)) {
        return NONE;
      }
      boolean mayHaveEffects =
          nodes.stream().anyMatch(Plan.RoutineScan.class::isInstance)
              || hasEffects(Contents.of(plan));
      return readsCatalog ? ALWAYS : !mayHaveEffects ? WHILE_SMALL : hasSeries ? NONE : ALWAYS;
    }

    private static boolean isSupported(Plan node) {
      return switch (node) {
        case Plan.Values _, Plan.SessionScan _, Plan.RoutineScan _, Plan.TableCall _ -> true;
        case Plan.Filter _,
            Plan.Project _,
            Plan.Sort _,
            Plan.Limit _,
            Plan.UnionAll _,
            Plan.Expand _ ->
            true;
        case Plan.Join join ->
            join.kind() == Plan.JoinKind.INNER
                || join.kind() == Plan.JoinKind.LEFT
                || join.kind() == Plan.JoinKind.RIGHT;
        case Plan.Aggregate(_, _, var sets, var calls) ->
            sets.isEmpty()
                && calls.stream()
                    .allMatch(call -> Accumulator.supports((Expr.Aggregate) call.value()));
        case Plan.Window(_, var functions) ->
            functions.stream()
                .allMatch(function -> Gathering.numbers((Expr.Window) function.value()));
        case Plan.Shared(_, Plan input) -> !Contents.of(input).isVolatile();
        default -> false;
      };
    }

    /** Two nodes that give one column would share its register. */
    private static boolean hasTwins(List<Plan> nodes) {
      Set<Column> seen = new HashSet<>();
      return !nodes.stream()
          .filter(node ->
              node instanceof Plan.Values
                  || node instanceof Plan.SessionScan
                  || node instanceof Plan.TableCall
                  || node instanceof Plan.RoutineScan)
          .flatMap(node -> node.columns().stream())
          .allMatch(seen::add);
    }
  }

  private static boolean hasEffects(Contents contents) {
    return contents
        .exprs()
        .anyMatch(part ->
            part instanceof Expr.RoutineCall
                || (part instanceof Expr.SessionCall call && call.function().isVolatile()));
  }

  /**
   * The rows of a plan that fits, or null if an engine should give them after all.
   *
   * @param poll throws if the statement is cancelled
   */
  public static @Nullable List<@Nullable Object[]> rows(
      Plan plan, Fit fit, Bindings bindings, Runnable poll, RoutineRows routines) {
    MemoryQuery query =
        new MemoryQuery(bindings, poll, routines, fit == Fit.ALWAYS ? Long.MAX_VALUE : MOST_ROWS);
    List<@Nullable Object[]> rows = new ArrayList<>();
    int[] outputs = plan.columns().stream().mapToInt(query.registers::place).toArray();
    Step whole = query.feed(plan, List.of(), () -> rows.add(query.registers.get(outputs)));
    query.registers.allocate();
    try {
      whole.run();
      return rows;
    } catch (TooLarge _) {
      return null;
    }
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
      default -> new Lookup(this, plan, conditions, next).step();
    };
  }

  /** Gives all the rows of a node that takes no conditions. */
  Step produce(Plan plan, Step next) {
    return switch (plan) {
      case Plan.Values(var columns, var rows) -> {
        List<Evaluation[]> cells = rows.stream().map(this::compile).toList();
        yield giving(columns, () -> Lists.transform(cells, registers::values), next);
      }
      case Plan.SessionScan scan -> {
        Evaluation[] arguments = compile(scan.arguments());
        SessionState session = registers.bindings().session();
        boolean[] wanted = wanted(scan);
        yield giving(
            scan.columns(),
            () ->
                scan.table() instanceof SessionTable.Searchable table
                    ? table.all(session, wanted)
                    : scan.table().rows(session, registers.values(arguments)),
            next);
      }
      case Plan.TableCall call -> {
        Evaluation[] arguments = compile(call.arguments());
        TableFunction.RowsBody body = call.function().java().bodyFor(call);
        yield giving(call.columns(), () -> body.apply(registers.values(arguments)), next);
      }
      case Plan.RoutineScan call -> {
        Evaluation[] arguments = compile(call.arguments());
        yield giving(call.columns(), () -> routines.of(call, registers.values(arguments)), next);
      }
      case Plan.Expand expand -> expand(expand, next);
      case Plan.UnionAll union -> union(union, next);
      case Plan.Limit limit -> limit(limit, next);
      case Plan.Sort sort -> new Gathering(this).sort(sort, next);
      case Plan.Aggregate aggregate -> new Gathering(this).aggregate(aggregate, next);
      case Plan.Window window -> new Gathering(this).window(window, next);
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
        if (--rowsLeft % ROWS_BETWEEN_POLLS == 0) {
          poll.run();
        }
        registers.set(places, row);
        if (!next.run()) {
          return false;
        }
      }
      return true;
    };
  }

  Step testing(List<Expr> conditions, Step next) {
    if (conditions.isEmpty()) {
      return next;
    }
    Evaluation[] tests = compile(conditions);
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
                registers.isRead(output.column()) || hasEffects(Contents.of(output.value())))
            .toList();
    int[] places = registers.placesOf(Computed.columnsOf(needed));
    Evaluation[] values = compile(needed.stream().map(Computed::value).toList());
    return feed(
        project.input(),
        Rewriter.substituting(cheap).exprs(split.chosen()),
        () -> {
          registers.set(places, registers.values(values));
          return tested.run();
        });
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
