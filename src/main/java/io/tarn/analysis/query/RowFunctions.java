package io.tarn.analysis.query;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values of a select list that depend on other rows: window functions, set-returning functions
 * and sequences' numbers.
 */
public final class RowFunctions {
  private final List<Window.Named> definitions;
  private final Map<Expr.Window, Column> known = new HashMap<>();
  private final List<Computed> windows = new ArrayList<>();
  private final List<Computed> early = new ArrayList<>();
  private final Map<Object, Numbering> numberings = new LinkedHashMap<>();

  private final Map<Sequence, Column> currents = new LinkedHashMap<>();
  private final SetCalls sets = new SetCalls();
  private Type.@Nullable Row expected;
  private @Nullable Expression inFrom;
  private boolean allowsSets;

  private record Numbering(Sequence sequence, Column column, List<SortKey> order) {}

  public RowFunctions(List<Window.Named> definitions) {
    this.definitions = definitions;
    Set<String> names = new HashSet<>();
    for (Window.Named named : definitions) {
      if (!names.add(named.name())) {
        throw ClauseError.INVALID_WINDOW
            .error("window \"" + named.name() + "\" is already defined")
            .at(named.window().position());
      }
    }
  }

  /** Lets set-returning functions repeat the rows, which only some lists may do. */
  public RowFunctions allowingSets(boolean allowed) {
    allowsSets = allowed;
    return this;
  }

  boolean allowsSets() {
    return allowsSets;
  }

  SetCalls sets() {
    return sets;
  }

  void expect(Expression.Call call, Type.@Nullable Row declared) {
    inFrom = call;
    expected = declared;
  }

  Type.@Nullable Row expected() {
    return expected;
  }

  boolean standsInFrom(Expression.Call call) {
    return call.equals(inFrom);
  }

  boolean hasWindows() {
    return !windows.isEmpty();
  }

  Column add(Expr.Window window) {
    if (sets.feeds(window)) {
      throw ArrayError.SET_IN_AGGREGATE.error("window");
    }
    if (computes(window)) {
      throw QueryError.NESTED_WINDOW.error();
    }
    return known.computeIfAbsent(
        window,
        _ -> {
          windows.add(Computed.fresh("", window));
          return windows.getLast().column();
        });
  }

  /** Whether an expression uses one of these window functions. */
  boolean computes(Expr value) {
    return !known.isEmpty()
        && Contents.of(value).freeColumns().stream().anyMatch(known::containsValue);
  }

  /** One sequence gives a row one number, however often the row asks. */
  Column next(Sequence sequence, List<SortKey> order) {
    return numberings
        .computeIfAbsent(
            sequence, _ -> new Numbering(sequence, Column.fresh("", sequence.type()), order))
        .column();
  }

  /** A number that nothing else in the row shares. */
  public Column another(Sequence sequence) {
    Column number = Column.fresh("", sequence.type());
    numberings.put(number, new Numbering(sequence, number, List.of()));
    return number;
  }

  /** The number that the row takes from a sequence, or if it takes none the one taken last. */
  Column current(Sequence sequence) {
    return currents.computeIfAbsent(sequence, _ -> Column.fresh("", sequence.type()));
  }

  private Expr lastTaken(Sequence sequence) {
    return numberings.get(sequence) instanceof Numbering numbering
        ? numbering.column()
        : SequenceCalls.current(sequence);
  }

  /**
   * Restates a value so that it takes its numbers whenever it is computed, rather than for each
   * row.
   */
  public Expr oneByOne(Expr value) {
    Map<Column, Expr> calls = new HashMap<>();
    numberings
        .values()
        .forEach(each -> calls.put(each.column(), SequenceCalls.next(each.sequence())));
    currents.forEach((sequence, column) -> calls.put(column, SequenceCalls.current(sequence)));
    return Rewriter.substituting(calls).expr(value);
  }

  /** Returns the column of a window function whose value other window functions use. */
  Column addEarly(Expr.Window window) {
    early.add(Computed.fresh("", window));
    return early.getLast().column();
  }

  /** Returns a window with the parts that it takes from the WINDOW clause. */
  Window complete(Window window, boolean standard) {
    Window whole = window;
    for (int links = 0; whole.base() != null; links++) {
      String name = whole.base();
      Window base =
          definitions.stream()
              .filter(each -> each.name().equalsIgnoreCase(name))
              .map(Window.Named::window)
              .findFirst()
              .orElse(null);
      if (base == null || links > definitions.size()) {
        throw QueryError.UNKNOWN_WINDOW.error(name).at(window.position());
      }
      if (standard) {
        checkAddition(name, base, whole);
      }
      whole =
          new Window(
              base.base(),
              whole.partitionBy().isEmpty() ? base.partitionBy() : whole.partitionBy(),
              whole.orderBy().isEmpty() ? base.orderBy() : whole.orderBy(),
              whole.frame() == null ? base.frame() : whole.frame(),
              window.position());
    }
    return whole;
  }

  private static void checkAddition(String name, Window base, Window added) {
    String overridden =
        !added.partitionBy().isEmpty()
            ? "PARTITION BY"
            : !added.orderBy().isEmpty() && !base.orderBy().isEmpty() ? "ORDER BY" : null;
    if (overridden != null) {
      throw ClauseError.INVALID_WINDOW.error(
          "cannot override " + overridden + " clause of window \"" + name + "\"");
    } else if (base.frame() != null && (added.frame() != null || !added.orderBy().isEmpty())) {
      throw ClauseError.INVALID_WINDOW.error(
          "cannot copy window \"" + name + "\" because it has a frame clause");
    }
  }

  /** Restates the windows over the groups of their query. */
  void regroup(UnaryOperator<Expr> overGroups) {
    windows.replaceAll(window -> new Computed(window.column(), overGroups.apply(window.value())));
    early.replaceAll(window -> new Computed(window.column(), overGroups.apply(window.value())));
    sets.regroup(overGroups);
  }

  public Plan addTo(Plan input) {
    return addLater(addWindows(input));
  }

  Plan addWindows(Plan input) {
    Plan rows = early.isEmpty() ? input : new Plan.Window(input, List.copyOf(early));
    return windows.isEmpty() ? rows : new Plan.Window(rows, List.copyOf(windows));
  }

  /** Adds the sets and the numbers, which keep the order of the rows. */
  Plan addLater(Plan input) {
    Plan rows = sets.addTo(input);
    for (var entry : numberings.entrySet()) {
      List<SortKey> order = entry.getValue().order();
      rows =
          new Plan.Numbered(
              order.isEmpty() ? rows : new Plan.Sort(rows, order),
              entry.getValue().sequence(),
              entry.getValue().column());
    }
    return Plan.extend(
        rows,
        currents.entrySet().stream()
            .map(each -> new Computed(each.getValue(), lastTaken(each.getKey())))
            .toList());
  }
}
