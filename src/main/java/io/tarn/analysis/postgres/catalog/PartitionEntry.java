package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.analysis.dml.BoundOrder;
import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A partition as Greenplum's catalog shows it.
 *
 * @param level 0 for a partition of the root itself
 * @param rank its place among its parent's spans, from 1
 * @param position the same among all its parent's partitions, of which the default one is first
 */
record PartitionEntry(
    RelationEntry root,
    RelationEntry parent,
    RelationEntry relation,
    Facet.PartitionOf place,
    List<Type> types,
    int level,
    int rank,
    int position) {
  /** The partitions of a table that is none itself, at every level. */
  static Stream<PartitionEntry> under(RelationEntry root) {
    return root.parent().isPresent() ? Stream.empty() : below(root, root, 0);
  }

  private static Stream<PartitionEntry> below(RelationEntry root, RelationEntry parent, int level) {
    if (!(parent.asTable() instanceof Table table) || !table.isPartitioned()) {
      return Stream.empty();
    }
    Context context = root.survey().context();
    List<Type> types = new PartitionKeys(context, table, Plan.Scan.of(table).values()).types();
    List<Table> sorted =
        parent.partitions().stream()
            .sorted(
                Comparator.comparing(
                    PartitionKeys::boundOf, new BoundOrder(context.rules(), types)))
            .toList();
    int first =
        !sorted.isEmpty() && PartitionKeys.boundOf(sorted.getLast()) instanceof PartitionBound.Rest
            ? 2
            : 1;
    List<PartitionEntry> entries = new ArrayList<>();
    for (Table child : sorted) {
      Facet.PartitionOf place = Objects.requireNonNull(child.facet(Facet.PartitionOf.class));
      int position = place.bound() instanceof PartitionBound.Rest ? 1 : first + entries.size();
      entries.add(
          new PartitionEntry(
              root,
              parent,
              parent.other(child.id()).orElseThrow(),
              place,
              types,
              level,
              entries.size() + 1,
              position));
    }
    return entries.stream()
        .flatMap(entry -> Stream.concat(Stream.of(entry), below(root, entry.relation, level + 1)));
  }

  /** The first partition of each level, which stands for that level's key. */
  static Stream<PartitionEntry> levels(RelationEntry root) {
    Map<Integer, PartitionEntry> first = new TreeMap<>();
    under(root).forEach(entry -> first.putIfAbsent(entry.level, entry));
    return first.values().stream();
  }

  Facet.Partitioned key() {
    return Objects.requireNonNull(parent.facet(Facet.Partitioned.class));
  }

  List<TableColumn> keyColumns() {
    Table table = Objects.requireNonNull(parent.asTable());
    return key().keys().stream()
        .flatMap(part -> StoredExpressions.columnsIn(table, part).stream())
        .toList();
  }

  boolean isDefault() {
    return place.bound() instanceof PartitionBound.Rest;
  }

  String label() {
    return Objects.toString(place.label(), "");
  }

  /** What a function says of its span; null if it has another kind of bound. */
  <T> @Nullable T ofSpan(Function<PartitionBound.Span, T> part) {
    return place.bound() instanceof PartitionBound.Span span ? part.apply(span) : null;
  }

  /** Empty for an open limit. */
  String text(List<PartitionBound.Datum> key) {
    return key.getFirst().kind() == PartitionBound.Datum.Kind.MINVALUE
            || key.getFirst().kind() == PartitionBound.Datum.Kind.MAXVALUE
        ? ""
        : IntStream.range(0, key.size())
            .mapToObj(i -> PartitionKeys.literal(key.get(i), types.get(i)))
            .collect(Collectors.joining(", "));
  }

  @Nullable String listValues() {
    return place.bound() instanceof PartitionBound.Listed(var keys)
        ? keys.stream()
            .map(key -> key.size() == 1 ? text(key) : "(" + text(key) + ")")
            .collect(Collectors.joining(", "))
        : null;
  }

  /** Its entry in a list of partitions. */
  String boundary() {
    String name =
        place.label() == null
            ? ""
            : (level == 0 ? "PARTITION " : "SUBPARTITION ")
                + Quoting.identifier(place.label())
                + " ";
    return switch (place.bound()) {
      case PartitionBound.Rest _ -> "DEFAULT " + name;
      case PartitionBound.Listed _ -> name + "VALUES(" + listValues() + ")";
      case PartitionBound.Hashed _ -> Objects.toString(ExpressionTexts.partitionBound(relation));
      case PartitionBound.Span span ->
          name
              + Stream.of(
                      clause("START", text(span.from()), span.includesFrom() ? "" : " EXCLUSIVE"),
                      clause("END", text(span.to()), span.includesTo() ? " INCLUSIVE" : ""),
                      clause("EVERY", Objects.toString(place.every(), ""), ""))
                  .filter(clause -> !clause.isEmpty())
                  .collect(Collectors.joining(" "));
    };
  }

  private static String clause(String word, String values, String after) {
    return values.isEmpty() ? "" : word + " (" + values + ")" + after;
  }

  /** The clause that partitions another table alike. */
  static @Nullable String definition(RelationEntry root) {
    List<PartitionEntry> all = under(root).toList();
    return all.isEmpty()
        ? null
        : levels(root)
                .map(level ->
                    (level.level == 0 ? "" : "SUB")
                        + "PARTITION BY "
                        + ExpressionTexts.partitionKey(level.parent))
                .collect(Collectors.joining(" "))
            + listUnder(root, all);
  }

  private static String listUnder(RelationEntry parent, List<PartitionEntry> all) {
    return parent.partitions().isEmpty()
        ? ""
        : all.stream()
            .filter(each -> each.parent.oid() == parent.oid())
            .map(each -> each.boundary() + listUnder(each.relation, all))
            .collect(Collectors.joining(", ", " (", ")"));
  }
}
