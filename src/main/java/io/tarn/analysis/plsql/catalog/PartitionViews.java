package io.tarn.analysis.plsql.catalog;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.dml.ImpliedSlices;
import io.tarn.analysis.dml.SlicedRows;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of partitions. */
final class PartitionViews {
  /** What Oracle counts for a table that makes partitions as it needs them. */
  private static final int MOST_PARTITIONS = 1_048_575;

  private record Scheme(Owned owner, Table table, Facet.Sliced sliced) {
    Stream<Partition> partitions() {
      List<Facet.Sliced.Part> all =
          Stream.concat(sliced.slices().stream(), ImpliedSlices.of(owner.context(), table).stream())
              .toList();
      return IntStream.range(0, all.size()).mapToObj(i -> new Partition(this, all.get(i), i));
    }
  }

  private record Partition(Scheme scheme, Facet.Sliced.Part part, int index) {
    @Nullable String bound() {
      Facet.Sliced sliced = scheme.sliced();
      List<Code> given = part.values();
      int width = sliced.ranges() ? sliced.columns().size() : Math.max(1, given.size());
      return sliced.hashed()
          ? null
          : IntStream.range(0, width)
              .mapToObj(i -> i < given.size() ? value(i) : sliced.ranges() ? "MAXVALUE" : "DEFAULT")
              .collect(Collectors.joining(", "));
    }

    /** Oracle writes a moment in one form, however it was given. */
    private String value(int place) {
      String written = Strings.nullToEmpty(scheme.owner().text(part.values().get(place)));
      Context context = scheme.owner().context();
      Expr value = new SlicedRows(context, scheme.table()).bound(part).get(place);
      return !written.isEmpty() && value.type() instanceof Type.Timestamp
          ? ImpliedSlices.literal(
              Evaluator.compile(value, List.of()).evaluate((Bindings) context.uncached()),
              value.type())
          : written;
    }
  }

  private record KeyColumn(Scheme scheme, int place) {}

  private PartitionViews() {}

  private static Stream<Scheme> schemeOf(Owned owner) {
    return owner
        .as(Table.class)
        .flatMap(table ->
            table.facets(Facet.Sliced.class).stream()
                .map(sliced -> new Scheme(owner, table, sliced)));
  }

  static DictionaryView<?> partitions(boolean withOwner) {
    return new DictionaryView<>(owner -> schemeOf(owner).flatMap(Scheme::partitions))
        .owner("table_owner", withOwner)
        .name("table_name")
        .text("partition_name", each -> each.part().name())
        .text("high_value", Partition::bound)
        .number("high_value_length", each -> Strings.nullToEmpty(each.bound()).length())
        .number("partition_position", each -> each.index() + 1)
        .text("tablespace_name", _ -> DataDictionary.TABLESPACE)
        .text("compression", _ -> "DISABLED")
        .number("num_rows", _ -> null)
        .date("last_analyzed", _ -> null)
        .flag(
            "interval",
            "YES/NO",
            each ->
                each.scheme().sliced().ranges()
                    && each.index() >= each.scheme().sliced().slices().size());
  }

  static DictionaryView<?> tables(boolean withOwner) {
    return new DictionaryView<>(PartitionViews::schemeOf)
        .owner("owner", withOwner)
        .name("table_name")
        .text(
            "partitioning_type",
            each -> each.sliced().hashed() ? "HASH" : each.sliced().ranges() ? "RANGE" : "LIST")
        .number(
            "partition_count",
            each ->
                each.sliced().interval() != null || each.sliced().automatic()
                    ? MOST_PARTITIONS
                    : each.sliced().slices().size())
        .number("partitioning_key_count", each -> each.sliced().columns().size())
        .text("status", _ -> "VALID")
        .text("def_tablespace_name", _ -> DataDictionary.TABLESPACE)
        .text(
            "interval",
            each ->
                each.sliced().interval() instanceof Code interval
                    ? each.owner().text(interval)
                    : null)
        .flag("autolist", "YES/NO", each -> each.sliced().automatic());
  }

  static DictionaryView<?> keyColumns(boolean withOwner) {
    return new DictionaryView<>(owner ->
        schemeOf(owner)
            .flatMap(scheme ->
                IntStream.range(0, scheme.sliced().columns().size())
                    .mapToObj(i -> new KeyColumn(scheme, i))))
        .owner("owner", withOwner)
        .name("name")
        .text("object_type", _ -> "TABLE")
        .text(
            "column_name",
            each ->
                Owned.shown(
                    each.scheme()
                        .table()
                        .column(each.scheme().sliced().columns().get(each.place()))
                        .name()))
        .number("column_position", each -> each.place() + 1);
  }

  /** No index has partitions, so the loops that rebuild them find none. */
  static DictionaryView<?> ofIndexes(boolean withOwner) {
    return DictionaryView.of(_ -> false)
        .owner("index_owner", withOwner)
        .name("index_name")
        .text("partition_name", _ -> null)
        .text("subpartition_name", _ -> null)
        .text("high_value", _ -> null)
        .number("partition_position", _ -> null)
        .text("status", _ -> null)
        .text("tablespace_name", _ -> null);
  }
}
