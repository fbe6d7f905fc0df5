package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ViolationError;
import io.tarn.ir.function.hash.PartitionHashes;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which partition of a table takes a row. */
public final class PartitionKeys {
  private static final ZoneId STORED_ZONE = ZoneOffset.UTC;

  private final Context context;
  private final Table table;
  private final TypeRules rules;
  private final List<Expr> key;

  /** Takes a partitioned table, and a value for each of its columns. */
  public PartitionKeys(Context context, Table table, List<Column> row) {
    TableCode code = new TableCode(context, table);
    this.context = context;
    this.table = table;
    this.rules = code.authored(Dialect.POSTGRES).rules();
    this.key =
        Objects.requireNonNull(table.facet(Facet.Partitioned.class)).keys().stream()
            .map(part -> code.value(part, row))
            .toList();
  }

  public List<Type> types() {
    return key.stream().map(Expr::type).toList();
  }

  public static PartitionBound boundOf(Table partition) {
    return Objects.requireNonNull(partition.facet(Facet.PartitionOf.class)).bound();
  }

  public static PartitionBound.Datum datum(@Nullable Object value, Type type) {
    return value == null
        ? new PartitionBound.Datum(PartitionBound.Datum.Kind.NULL, "")
        : new PartitionBound.Datum(
            PartitionBound.Datum.Kind.VALUE, PostgresText.write(value, type, STORED_ZONE));
  }

  public static Expr.Constant constant(PartitionBound.Datum datum, Type type) {
    return new Expr.Constant(
        datum.kind() == PartitionBound.Datum.Kind.VALUE
            ? PostgresText.read(datum.text(), type, STORED_ZONE)
            : null,
        type);
  }

  /** A value as Greenplum's catalog writes it, with a cast unless it reads back as its own type. */
  public static String literal(PartitionBound.Datum datum, Type type) {
    String cast = "::" + TypeIdentity.declaration(type);
    if (datum.kind() != PartitionBound.Datum.Kind.VALUE) {
      return datum.kind().name() + (datum.kind() == PartitionBound.Datum.Kind.NULL ? cast : "");
    }
    if (TypeIdentity.category(type) != 'N') {
      return Quoting.literal(datum.text()) + cast;
    }
    return (datum.text().startsWith("-") ? "(" + datum.text() + ")" : datum.text())
        + (type == Type.Int.INT32 ? "" : cast);
  }

  /** The values in one table's row of another's columns, which match by name. */
  public static List<Column> asRowOf(Table other, Table table, List<Column> row) {
    return other.columns().stream()
        .map(column -> row.get(table.columns().indexOf(table.column(column.name()).orElseThrow())))
        .toList();
  }

  /** Whether a row lies within the bounds of a partition, and of all those above it. Never NULL. */
  public static Expr admits(Context context, Table partition, List<Column> row) {
    if (!(partition.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place)
        || !(context.names().byId(place.parent()) instanceof Table parent)) {
      return Expr.TRUE;
    }
    List<Column> inParent = asRowOf(parent, partition, row);
    return Expr.and(
        List.of(
            new PartitionKeys(context, parent, inParent).within(place.bound()),
            admits(context, parent, inParent)));
  }

  public List<Table> partitions() {
    return context.observeSession(session -> session.catalog().partitions(table));
  }

  /** Whether the row's key lies within a bound. Never NULL. */
  public Expr within(PartitionBound bound) {
    Expr test =
        switch (bound) {
          case PartitionBound.Rest _ ->
              new Expr.Not(
                  Expr.or(
                      partitions().stream()
                          .map(PartitionKeys::boundOf)
                          .filter(other -> !other.equals(bound))
                          .map(this::within)
                          .toList()));
          case PartitionBound.Listed(var keys) ->
              Expr.or(keys.stream().map(this::equalTo).toList());
          case PartitionBound.Span span ->
              Expr.and(
                  Stream.concat(
                          key.stream().<Expr>map(part -> new Expr.Not(new Expr.IsNull(part))),
                          Stream.of(
                              beyond(span.from(), 0, true, span.includesFrom()),
                              beyond(span.to(), 0, false, span.includesTo())))
                      .toList());
          case PartitionBound.Hashed(int modulus, int remainder) ->
              new Expr.Compare(
                  Comparison.EQUAL,
                  PartitionHashes.remainder(key, modulus),
                  Expr.integer(remainder));
        };
    return new Expr.Coalesce(List.of(test, Expr.FALSE), Type.Simple.BOOLEAN);
  }

  private Expr equalTo(List<PartitionBound.Datum> value) {
    return Expr.and(
        IntStream.range(0, key.size())
            .<Expr>mapToObj(i ->
                value.get(i).kind() == PartitionBound.Datum.Kind.NULL
                    ? new Expr.IsNull(key.get(i))
                    : compare(Comparison.EQUAL, i, value))
            .toList());
  }

  /** Whether the key, from one of its parts on, lies above a limit, or else below it. */
  private Expr beyond(List<PartitionBound.Datum> limit, int part, boolean above, boolean orEqual) {
    PartitionBound.Datum.Kind kind = limit.get(part).kind();
    if (kind != PartitionBound.Datum.Kind.VALUE) {
      return above == (kind == PartitionBound.Datum.Kind.MINVALUE) ? Expr.TRUE : Expr.FALSE;
    }
    Expr strictly = compare(above ? Comparison.GREATER : Comparison.LESS, part, limit);
    if (part == key.size() - 1) {
      return orEqual
          ? compare(above ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL, part, limit)
          : strictly;
    }
    return Expr.or(
        List.of(
            strictly,
            Expr.and(
                List.of(
                    compare(Comparison.EQUAL, part, limit),
                    beyond(limit, part + 1, above, orEqual)))));
  }

  private Expr compare(Comparison operator, int part, List<PartitionBound.Datum> value) {
    return rules.compare(operator, key.get(part), constant(value.get(part), key.get(part).type()));
  }

  /** What a function gives for the partition that takes the row; NULL if none does. */
  Expr choose(Function<Table, Expr> outcome) {
    List<Table> all = partitions();
    List<Table> bounded =
        new ArrayList<>(
            all.stream().filter(each -> !(boundOf(each) instanceof PartitionBound.Rest)).toList());
    boolean areSpans =
        bounded.stream().allMatch(each -> boundOf(each) instanceof PartitionBound.Span);
    if (areSpans) {
      bounded.sort(Comparator.comparing(PartitionKeys::boundOf, new BoundOrder(rules, types())));
    }
    Expr chosen = areSpans ? search(bounded, outcome) : firstOf(bounded, outcome);
    return all.stream()
        .filter(each -> boundOf(each) instanceof PartitionBound.Rest)
        .findFirst()
        .<Expr>map(rest -> new Expr.Coalesce(List.of(chosen, outcome.apply(rest)), Type.Int.INT32))
        .orElse(chosen);
  }

  private Expr search(List<Table> sorted, Function<Table, Expr> outcome) {
    if (sorted.size() < 2) {
      return firstOf(sorted, outcome);
    }
    int middle = sorted.size() / 2;
    PartitionBound.Span span = (PartitionBound.Span) boundOf(sorted.get(middle));
    return Expr.choose(
        beyond(span.from(), 0, true, span.includesFrom()),
        search(sorted.subList(middle, sorted.size()), outcome),
        search(sorted.subList(0, middle), outcome));
  }

  private Expr firstOf(List<Table> partitions, Function<Table, Expr> outcome) {
    Expr none = Expr.nullOf(Type.Int.INT32);
    return partitions.isEmpty()
        ? none
        : new Expr.Case(
            partitions.stream()
                .map(each -> new Expr.When(within(boundOf(each)), outcome.apply(each)))
                .toList(),
            none,
            none.type());
  }

  /** The error for a row that no partition takes. */
  Expr homeless() {
    Violations violations = new Violations(context, table);
    String names =
        Objects.requireNonNull(table.facet(Facet.Partitioned.class)).keys().stream()
            .map(Code::text)
            .collect(Collectors.joining(", "));
    Expr.Fail failure =
        violations.failure(
            ViolationError.NO_PARTITION_FOR_ROW,
            Expr.string(""),
            violations.detail(
                "Partition key of the failing row contains (" + names + ") = (", key, ")."));
    return new Expr.Fail(failure.condition(), failure.arguments(), Type.Int.INT32);
  }
}
