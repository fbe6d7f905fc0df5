package io.tarn.runtime.memory;

import com.google.common.collect.Iterables;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of a source that meet conditions. One that does not depend on outer rows is read
 * once, and indexed.
 */
final class Lookup {
  private final MemoryQuery query;
  private final Registers registers;
  private final Plan source;
  private final List<Column> columns;
  private final List<Expr> conditions;
  private final Step next;

  Lookup(MemoryQuery query, Plan source, List<Expr> conditions, Step next) {
    this.query = query;
    this.registers = query.registers;
    this.source = source;
    this.columns = source.columns();
    this.conditions = conditions;
    this.next = next;
  }

  Step step() {
    if (source instanceof Plan.SessionScan(SessionTable.Searchable table, _, _)) {
      for (Expr condition : conditions) {
        if (Conditions.key(condition, columns) instanceof Conditions.Key(Column own, Expr given)
            && table.isKey(columns.indexOf(own), !Contents.of(given).freeColumns().isEmpty())) {
          return searched(table, columns.indexOf(own), query.compile(given));
        }
      }
      for (Expr condition : conditions) {
        Contents contents = Contents.of(condition);
        if (contents.freeColumns().size() == 1
            && Iterables.getOnlyElement(contents.freeColumns()) instanceof Column own
            && columns.contains(own)
            && table.isName(columns.indexOf(own))
            && (query.runsOnce(source) || Conditions.key(condition, columns) != null)
            && isHarmless(condition)
            && !contents.isVolatile()
            && !Fit.callsOut(contents)) {
          return sifted(table, own, query.compile(condition));
        }
      }
    }
    boolean isCheap =
        source instanceof Plan.Values
            || source instanceof Plan.TableCall
            || source instanceof Plan.Expand;
    boolean isReadAnew =
        query.runsOnce(source)
            || !Contents.of(source).freeColumns().isEmpty()
            || (isCheap
                && conditions.stream()
                    .allMatch(condition -> Conditions.readsOnly(condition, columns))
                && Fit.isStable(source));
    if (!isReadAnew) {
      return indexed();
    }
    Plan narrowed = Descent.narrowed(source, conditions);
    if (query.runsOnce(source)) {
      query.willRunOnce(narrowed);
    }
    return query.produce(narrowed, query.testing(conditions, next));
  }

  private Step searched(SessionTable.Searchable table, int column, Evaluation given) {
    Step tested = query.testing(conditions, next);
    boolean[] wanted = query.wanted(source);
    Map<Object, List<@Nullable Object[]>> found = new HashMap<>();
    query.atEnd(found::clear);
    return query.giving(
        columns,
        () ->
            registers.value(given) instanceof Object key
                ? found.computeIfAbsent(
                    key, _ -> table.find(registers.bindings().session(), wanted, column, key))
                : List.of(),
        tested);
  }

  private Step sifted(SessionTable.Searchable table, Column name, Evaluation condition) {
    Step tested = query.testing(conditions, next);
    boolean[] wanted = query.wanted(source);
    int place = registers.place(name);
    Predicate<String> mayPass =
        candidate -> {
          registers.row()[place] = candidate;
          try {
            return Boolean.TRUE.equals(registers.value(condition));
          } catch (SqlException _) {
            // The error counts only if the view has a row for this object.
            return true;
          }
        };
    return query.giving(
        columns,
        query.remembered(() -> table.named(registers.bindings().session(), wanted, mayPass)),
        tested);
  }

  private Step indexed() {
    List<Expr> own = new ArrayList<>();
    List<Conditions.Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    List<Expr> sought = new ArrayList<>();
    for (Expr condition : conditions) {
      if (Conditions.readsOnly(condition, columns) && isHarmless(condition)) {
        own.add(condition);
      } else if (Conditions.key(condition, columns) instanceof Conditions.Key key) {
        keys.add(key);
        if (Fit.isStable(source) && Descent.reachesIndex(source, condition)) {
          sought.add(condition);
        }
      } else {
        others.add(condition);
      }
    }
    if (!sought.isEmpty()) {
      return keyByKey(own, sought);
    }
    Step tested = query.testing(others, next);
    Evaluation[] given = query.compile(keys.stream().map(Conditions.Key::given).toList());
    Evaluation[] held = query.compile(keys.stream().map(Conditions.Key::own).toList());
    int[] places = registers.placesOf(columns);
    Map<List<?>, List<@Nullable Object[]>> index = new HashMap<>();
    Plan narrowed = Descent.narrowed(source, own);
    query.willRunOnce(narrowed);
    Step fill =
        query.produce(
            narrowed,
            query.testing(
                own,
                () ->
                    index
                        .computeIfAbsent(keyOf(held), _ -> new ArrayList<>())
                        .add(registers.get(places))));
    Supplier<Boolean> filled = query.remembered(fill::run);
    query.atEnd(index::clear);
    return query.giving(
        columns,
        () -> {
          List<?> key = !filled.get() || index.isEmpty() ? List.of() : keyOf(given);
          return key.stream().anyMatch(Objects::isNull)
              ? List.of()
              : index.getOrDefault(key, List.of());
        },
        tested);
  }

  /** Reads the rows of each key when it is first asked for, through the tables' own indexes. */
  private Step keyByKey(List<Expr> own, List<Expr> sought) {
    List<Expr> known = Conditions.both(own, sought);
    Step tested =
        query.testing(conditions.stream().filter(each -> !known.contains(each)).toList(), next);
    Evaluation[] given =
        query.compile(
            sought.stream()
                .map(each -> Objects.requireNonNull(Conditions.key(each, columns)).given())
                .toList());
    int[] places = registers.placesOf(columns);
    List<@Nullable Object[]> found = new ArrayList<>();
    Step read =
        query.produce(
            Descent.narrowed(source, known),
            query.testing(known, () -> found.add(registers.get(places))));
    Map<List<?>, List<@Nullable Object[]>> index = new HashMap<>();
    query.atEnd(index::clear);
    query.atEnd(found::clear);
    return query.giving(
        columns,
        () ->
            index.computeIfAbsent(
                keyOf(given),
                _ -> {
                  found.clear();
                  read.run();
                  return List.copyOf(found);
                }),
        tested);
  }

  /** A condition with a subquery is left for the rows that a key finds. */
  private static boolean isHarmless(Expr condition) {
    return Contents.of(condition).plans().findAny().isEmpty();
  }

  private List<?> keyOf(Evaluation[] parts) {
    return Arrays.stream(registers.values(parts)).map(Values::hashKey).toList();
  }
}
