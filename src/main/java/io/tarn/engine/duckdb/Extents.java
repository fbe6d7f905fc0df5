package io.tarn.engine.duckdb;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.engine.rewrite.Extent;
import io.tarn.engine.sql.Scope;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many digits the stored values of a NUMBER column have, so that they can be read as
 * decimals. Files and held tables never change, so each is measured once.
 */
final class Extents {
  private static final int MOST_REMEMBERED = 50_000;

  private final Cache<List<Object>, Extent> known;
  private final Supplier<Execution> executions;

  Extents(Cache<List<Object>, Extent> known, Supplier<Execution> executions) {
    this.known = known;
    this.executions = executions;
  }

  static Cache<List<Object>, Extent> memory() {
    return CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build();
  }

  /** Null for a node that cannot be measured beforehand. */
  @Nullable Extent of(Plan leaf, Column column) {
    return switch (leaf) {
      case Plan.DataFiles files ->
          ofFiles(files.files(), files.fieldIds().get(files.values().indexOf(column)), column);
      case Plan.Held held -> {
        List<Object> key =
            List.of(((HeldTable) held.relation()).name(), held.values().indexOf(column));
        Plan rows =
            new Plan.Project(
                held, List.of(Computed.fresh("", Expr.bigint(0)), Computed.fresh("", column)));
        yield known.getIfPresent(key) instanceof Extent extent
            ? extent
            : measure(rows, List.of(key));
      }
      default -> null;
    };
  }

  private Extent ofFiles(List<Path> files, int fieldId, Column column) {
    Extent all = Extent.EMPTY;
    List<Path> unknown = new ArrayList<>();
    for (Path file : files) {
      if (known.getIfPresent(List.of(file, fieldId)) instanceof Extent extent) {
        all = all.with(extent);
      } else {
        unknown.add(file);
      }
    }
    if (unknown.isEmpty()) {
      return all;
    }
    Column index = Column.fresh("", Type.Int.INT64);
    Plan rows =
        Plan.select(
            new Plan.DataFiles(unknown, List.of(column), List.of(fieldId), index, null),
            List.of(index, column));
    return all.with(
        measure(rows, unknown.stream().map(file -> List.<Object>of(file, fieldId)).toList()));
  }

  /** Takes rows of the index of a key and a number, and remembers the extent of each key. */
  private Extent measure(Plan rows, List<List<Object>> keys) {
    Extent[] found = new Extent[keys.size()];
    Arrays.fill(found, Extent.EMPTY);
    try (Execution execution = executions.get()) {
      String parts =
          "SELECT source, coalesce(nullif(instr(number, '.'), 0) - 1, strlen(number)) - prefix(number, '-')::INT AS whole, coalesce(strlen(number) - nullif(instr(number, '.'), 0), 0) AS scale FROM "
              + execution.writer().subquery(rows, Scope.NONE)
              + " AS numbers(source, number) WHERE number IS NOT NULL";
      for (List<@Nullable Object> row :
          execution.report(
              "SELECT source, max(whole), min(scale), max(scale) FROM ("
                  + parts
                  + ") GROUP BY source")) {
        int[] facts =
            row.stream()
                .mapToInt(fact -> ((Number) Objects.requireNonNull(fact)).intValue())
                .toArray();
        found[facts[0]] = new Extent(facts[1], facts[2], facts[3]);
      }
    }
    for (int i = 0; i < found.length; i++) {
      known.put(keys.get(i), found[i]);
    }
    return Arrays.stream(found).reduce(Extent.EMPTY, Extent::with);
  }
}
