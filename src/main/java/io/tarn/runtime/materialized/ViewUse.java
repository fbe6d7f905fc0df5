package io.tarn.runtime.materialized;

import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.error.Reach;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TableError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.Setting;
import io.tarn.runtime.Actions;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.PlanCloser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's use of materialized views: it makes each plan see them as fresh as they promise
 * to be.
 */
public final class ViewUse {
  private final Map<Long, Known> known = new HashMap<>();

  /** The populated views by the sources that they read, as of a version of the catalog. */
  private final Map<String, List<Table>> bySource = new HashMap<>();

  private @Nullable Catalog indexed;
  private long catalogVersion;
  private boolean hasViews;
  private boolean answersQueries = true;
  private boolean describes;

  /** A view's query, which is bound again only if what it assumed has changed. */
  private record Known(Table view, Function<Frame, Function<Frame, Formula>> formula) {}

  static void rethrowIfCancelled(SqlException error) {
    if (error.wording().reach() == Reach.UNCATCHABLE || error.condition() == TableError.DEADLOCK) {
      throw error;
    }
  }

  /**
   * The plan to close in another's place. It may refresh views, which renews the statement's
   * snapshot.
   */
  public Plan resolve(Plan plan, Frame frame, PlanCloser closer) {
    if (describes || !concerns(plan, frame.connection())) {
      return plan;
    }
    Reading reading = new Reading(frame, plan, candidates(plan, frame.connection()));
    List<Notice> failures = reading.catchUp();
    if (failures == null) {
      return reading.result(closer);
    }
    Plan result = new Reading(frame, plan, candidates(plan, frame.connection())).result(closer);
    failures.forEach(frame.connection()::notice);
    return result;
  }

  /** Closes a plan without refreshing anything, and adds to some lines what a run would do. */
  public Plan explain(Plan plan, Frame frame, PlanCloser closer, List<String> lines) {
    Plan stored =
        concerns(plan, frame.connection())
            ? new Reading(frame, plan, candidates(plan, frame.connection())).described(lines)
            : plan;
    describes = true;
    try {
      return closer.plan(stored);
    } finally {
      describes = false;
    }
  }

  /** Does some work whose queries read their own sources. */
  <T> T asWritten(Supplier<T> work) {
    boolean before = answersQueries;
    answersQueries = false;
    try {
      return work.get();
    } finally {
      answersQueries = before;
    }
  }

  /** Call it from the view's {@link Viewpoint}. */
  @SuppressWarnings("ReferenceEquality")
  Formula formula(Table view, Frame frame) {
    Known entry = known.get(view.id());
    if (entry == null || entry.view() != view) {
      Connection connection = frame.connection();
      entry =
          new Known(
              view,
              Actions.cached(
                  MaterializedQuery.of(view),
                  query -> {
                    Formula lasting =
                        Formula.isLasting(query)
                            ? Formula.of(view, query, connection.frame())
                            : null;
                    return now -> lasting != null ? lasting : Formula.of(view, query, now);
                  }));
      known.put(view.id(), entry);
    }
    return entry.formula().apply(frame).apply(frame);
  }

  private boolean concerns(Plan plan, Connection connection) {
    index(connection);
    return hasViews
        && Formula.scansIn(plan).stream()
            .anyMatch(source ->
                (source instanceof Plan.Scan scan && scan.table().refreshesItself())
                    || !readersOf(source, connection).isEmpty());
  }

  /** Those with the fewest rows come first. */
  private List<Table> candidates(Plan plan, Connection connection) {
    index(connection);
    if (!answersQueries
        || !connection.settings().isOn(Setting.USES_MATERIALIZED_VIEWS)
        || connection.settings().locksReads()) {
      return List.of();
    }
    return Formula.scansIn(plan).stream()
        .flatMap(source -> readersOf(source, connection).stream())
        .distinct()
        .sorted(
            Comparator.comparingLong(
                view -> Coverage.of(connection.catalog().partialsOf(view)).partialRows()))
        .toList();
  }

  /** No view has the rows that are yet to be committed. */
  private List<Table> readersOf(Plan source, Connection connection) {
    if (source instanceof Plan.Scan scan && scan.table().isPartitioned()) {
      return connection.catalog().leaves(scan.table()).stream()
          .flatMap(leaf -> readersOf(Plan.Scan.of(leaf), connection).stream())
          .toList();
    }
    return source instanceof Plan.Scan scan && connection.tables().changesRowsOf(scan.table())
        ? List.of()
        : bySource.getOrDefault(Formula.keyOf(source), List.of());
  }

  /** An autonomous transaction has a catalog of its own. */
  @SuppressWarnings("ReferenceEquality")
  private void index(Connection connection) {
    Catalog catalog = connection.catalog();
    if (catalog == indexed && catalogVersion == connection.tables().catalogVersion()) {
      return;
    }
    indexed = catalog;
    catalogVersion = connection.tables().catalogVersion();
    bySource.clear();
    known.keySet().removeIf(id -> catalog.byId(id) == null);
    List<CatalogObject> all = catalog.children(CatalogObject.ROOT, Namespace.PARTIALS);
    hasViews = !all.isEmpty();
    for (CatalogObject partials : all) {
      if (((Table) partials).facet(Facet.Partials.class)
              instanceof Facet.Partials(long id, Coverage coverage)
          && catalog.byId(id) instanceof Table view) {
        coverage
            .sources()
            .forEach(source -> bySource.computeIfAbsent(source, _ -> new ArrayList<>()).add(view));
      }
    }
  }
}
