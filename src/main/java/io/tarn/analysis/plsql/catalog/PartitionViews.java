package io.tarn.analysis.plsql.catalog;

import com.google.common.base.Strings;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The dictionary's view of the partitions that have names. */
final class PartitionViews {
  private record Partition(Owned owner, Facet.Sliced scheme, int index) {
    Facet.Sliced.Part part() {
      return scheme.slices().get(index);
    }

    String bound() {
      List<Code> given = part().values();
      int width = scheme.ranges() ? scheme.columns().size() : Math.max(1, given.size());
      return IntStream.range(0, width)
          .mapToObj(i ->
              i < given.size()
                  ? Strings.nullToEmpty(owner.text(given.get(i)))
                  : scheme.ranges() ? "MAXVALUE" : "DEFAULT")
          .collect(Collectors.joining(", "));
    }
  }

  private PartitionViews() {}

  private static Stream<Partition> partitionsOf(Owned owner) {
    return owner
        .as(Table.class)
        .flatMap(table -> table.facets(Facet.Sliced.class).stream())
        .flatMap(scheme ->
            IntStream.range(0, scheme.slices().size())
                .mapToObj(i -> new Partition(owner, scheme, i)));
  }

  static DictionaryView<?> partitions(boolean withOwner) {
    return new DictionaryView<>(PartitionViews::partitionsOf)
        .owner("table_owner", withOwner)
        .name("table_name")
        .text("partition_name", each -> each.part().name())
        .text("high_value", Partition::bound)
        .number("partition_position", each -> each.index() + 1)
        .text("tablespace_name", _ -> DataDictionary.TABLESPACE)
        .text("interval", _ -> "NO");
  }
}
