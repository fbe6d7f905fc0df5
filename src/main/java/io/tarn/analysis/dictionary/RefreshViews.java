package io.tarn.analysis.dictionary;

import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of materialized views. Each shows only those that the user may read. */
final class RefreshViews {
  private record Of(Described owner, Facet.Materialized view, Coverage.@Nullable Entry refresh) {
    <T> @Nullable T ofRefresh(Function<Coverage.Entry, T> part) {
      return refresh == null ? null : part.apply(refresh);
    }
  }

  private RefreshViews() {}

  static ObjectView<?> refreshes() {
    return new ObjectView<>(
        ObjectView.listing("view", Of::owner)
            .text(
                "method",
                each -> each.ofRefresh(entry -> entry.incremental() ? "incremental" : "full"))
            .text("reason", each -> each.ofRefresh(Coverage.Entry::reason))
            .number("files_read", each -> each.ofRefresh(Coverage.Entry::filesRead))
            .number("row_count", each -> each.ofRefresh(Coverage.Entry::rows))
            .column(
                "started_at",
                new Type.Timestamp(6),
                each -> each.ofRefresh(entry -> time(entry.startMicros())))
            .column(
                "finished_at",
                new Type.Timestamp(6),
                each -> each.ofRefresh(entry -> time(entry.endMicros()))),
        (session, owner) ->
            readable(session, owner)
                .flatMap(view ->
                    refreshesOf(session, owner).stream().map(entry -> new Of(owner, view, entry))));
  }

  static ObjectView<?> views() {
    return new ObjectView<>(
        ObjectView.listing("view", Of::owner)
            .fraction(
                "max_staleness_seconds",
                each -> each.view.stalenessMillis() instanceof Long millis ? millis / 1e3 : null)
            .flag("is_populated", each -> each.view.populated())
            .column(
                "refreshed_at",
                new Type.Timestamp(6),
                each -> each.ofRefresh(entry -> time(entry.endMicros())))
            .text("dialect", each -> each.view.query().dialect().id()),
        (session, owner) ->
            readable(session, owner)
                .map(view ->
                    new Of(
                        owner,
                        view,
                        refreshesOf(session, owner).stream()
                            .reduce((_, later) -> later)
                            .orElse(null))));
  }

  private static Stream<Facet.Materialized> readable(SessionState session, Described owner) {
    return owner.object() instanceof Table table
            && table.isMaterializedView()
            && session.rights().holds(Privilege.SELECT, table)
        ? Stream.of(MaterializedQuery.facetOf(table))
        : Stream.empty();
  }

  private static List<Coverage.Entry> refreshesOf(SessionState session, Described owner) {
    return Coverage.of(session.catalog().partialsOf(owner.object())).refreshes();
  }

  private static LocalDateTime time(long micros) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
  }
}
