package io.tarn.analysis.postgres.catalog;

import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** pg_stats. ANALYZE keeps nothing, so a table is measured when its rows here are asked for. */
final class StatisticsView {
  /** Above this share of the rows, PostgreSQL gives the distinct values as a negative share. */
  private static final double MANY_DISTINCT = 0.1;

  private record Measured(
      RelationEntry relation, TableColumn column, long rows, TableFacts.ColumnStatistics counts) {
    double distinct() {
      return counts.distinct() > MANY_DISTINCT * rows
          ? -(double) counts.distinct() / rows
          : counts.distinct();
    }

    @Nullable Integer width() {
      int fixed = TypeIdentity.length(column.type());
      if (fixed > 0) {
        return fixed;
      }
      return column.type() instanceof Type.Text || column.type() instanceof Type.Binary
          ? (int) counts.averageSize() + (counts.nulls() == rows ? 0 : 1)
          : null;
    }
  }

  private StatisticsView() {}

  static void declare(CatalogViews.Registry all) {
    all.view(
        "pg_stats",
        () ->
            CatalogView.ofEach(StatisticsView::measured)
                .relationName("schemaname", "tablename", Measured::relation)
                .name("attname", each -> each.column().name())
                .off("inherited")
                .column(
                    "null_frac",
                    Type.Simple.REAL,
                    each -> (double) each.counts().nulls() / each.rows())
                .integer("avg_width", Measured::width)
                .column("n_distinct", Type.Simple.REAL, Measured::distinct)
                .absent(
                    "most_common_vals:_text most_common_freqs:_float4 histogram_bounds:_text correlation:float4"
                        + " most_common_elems:_text most_common_elem_freqs:_float4 elem_count_histogram"));
  }

  private static Stream<Measured> measured(RelationEntry relation) {
    return relation.isOneOf("rm")
            && relation.object() instanceof Table table
            && relation.survey().session().facts().measure(table)
                instanceof TableFacts.Statistics all
            && all.rows() > 0
        ? table.columns().stream()
            .map(column -> new Measured(relation, column, all.rows(), all.of(column).orElseThrow()))
        : Stream.empty();
  }
}
