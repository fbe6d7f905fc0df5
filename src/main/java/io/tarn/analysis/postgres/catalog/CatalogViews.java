package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Suppliers;
import io.tarn.analysis.Context;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the relations of pg_catalog and information_schema by name. */
public final class CatalogViews {
  /**
   * The oids below this are those of tables, which programs know by heart; views get theirs in
   * turn.
   */
  static final long FIRST_VIEW_OID = 12_000;

  /** One relation. It is declared only when a statement needs its columns. */
  record Listed(long oid, Space space, String name, Supplier<CatalogView<?>> view) {}

  /** Takes the relations of one subject. */
  public static final class Registry {
    private final Map<String, Listed> byName = new LinkedHashMap<>();
    private final Map<Long, Listed> byOid = new HashMap<>();

    /** A table of pg_catalog. */
    public void table(String name, long oid, Supplier<CatalogView<?>> view) {
      add(oid, Space.CATALOG, name, view);
    }

    /** A view of pg_catalog. */
    public void view(String name, Supplier<CatalogView<?>> view) {
      add(FIRST_VIEW_OID + byName.size(), Space.CATALOG, name, view);
    }

    /** A view of information_schema. */
    public void standard(String name, Supplier<CatalogView<?>> view) {
      add(FIRST_VIEW_OID + byName.size(), Space.STANDARD, name, view);
    }

    private void add(long oid, Space space, String name, Supplier<CatalogView<?>> view) {
      Listed listed = new Listed(oid, space, name, Suppliers.memoize(view::get));
      byName.put(space.name() + "." + name, listed);
      byOid.put(oid, listed);
    }
  }

  private static final class Declared {
    static final Registry ALL = new Registry();

    static {
      RelationViews.declare(ALL);
      KeyViews.declare(ALL);
      TypeViews.declare(ALL);
      RoutineViews.declare(ALL);
      DependencyViews.declare(ALL);
      ClusterViews.declare(ALL);
      LockView.declare(ALL);
      StatisticsView.declare(ALL);
      BuiltInViews.declare(ALL);
      Privileges.declare(ALL);
      UnusedViews.declare(ALL);
      GreenplumViews.declare(ALL);
      StandardTables.declare(ALL);
      StandardKeys.declare(ALL);
      StandardRoutines.declare(ALL);
    }

    private Declared() {}
  }

  private CatalogViews() {}

  /** The rows that a name in FROM stands for; null if it is not a system relation's. */
  public static @Nullable Input find(Context context, Name name) {
    Space space =
        Space.system(
            name.qualifier().isEmpty() ? Space.CATALOG.name() : name.qualifier().getLast());
    if (space == null || !mayHold(name)) {
      return null;
    }
    if (named(name) instanceof Listed listed) {
      return rowsOf(listed);
    }
    if (context.names().object(name) != null
        || (name.qualifier().isEmpty() && !UnusedViews.isKnown(name.last()))) {
      return null;
    }
    if (space.equals(Space.CATALOG) && !UnusedViews.isKnown(name.last())) {
      throw NameError.UNKNOWN_OBJECT.error(name).at(name.position());
    }
    throw GeneralError.UNSUPPORTED
        .error("the system relation " + space.name() + "." + name.last())
        .withHint(Suggestion.didYouMean(name.last(), all().map(Listed::name).toList()))
        .at(name.position());
  }

  /** The tables have the hidden column tableoid, by which queries join them to pg_description. */
  private static Input rowsOf(Listed listed) {
    CatalogView<?> view = listed.view().get();
    Plan rows = new Plan.SessionScan(view, List.of(), view.columns());
    // PostgreSQL's clients do not expect Greenplum's column under a star.
    List<Range.Field> fields =
        rows.columns().stream()
            .map(column ->
                new Range.Field(
                    column.name(),
                    column,
                    column.name().equals(GreenplumViews.STORAGE)
                        ? Range.Visibility.NAMED
                        : Range.Visibility.EVERYWHERE))
            .toList();
    Range range =
        new Range(List.of(listed.space().name(), listed.name()), fields, Range.Methods.NONE);
    if (listed.oid() >= FIRST_VIEW_OID) {
      return new Input(rows, range);
    }
    Computed own = Computed.fresh("tableoid", new Expr.Constant(listed.oid(), Type.ObjectId.OID));
    Range.Field hidden = new Range.Field(own.column().name(), own.column(), Range.Visibility.NAMED);
    return new Input(
        Plan.extend(rows, List.of(own)),
        new Range(
            range.path(),
            Stream.concat(range.fields().stream(), Stream.of(hidden)).toList(),
            Range.Methods.NONE));
  }

  /** Saves declaring the relations for a name that is plainly a user's. */
  private static boolean mayHold(Name name) {
    return name.qualifier().isEmpty()
        ? name.last().startsWith("pg_") || name.last().startsWith("gp_")
        : Space.system(name.qualifier().getLast()) != null;
  }

  /** pg_catalog comes before all the schemas of the search path. */
  static @Nullable Listed named(Name name) {
    String schema = name.qualifier().isEmpty() ? Space.CATALOG.name() : name.qualifier().getLast();
    return mayHold(name)
        ? Declared.ALL.byName.get((schema + "." + name.last()).toLowerCase(Locale.ROOT))
        : null;
  }

  static @Nullable Listed withOid(long oid) {
    return Declared.ALL.byOid.get(oid);
  }

  /** The oid of a table of pg_catalog. */
  static long oidOf(String table) {
    return Objects.requireNonNull(Declared.ALL.byName.get("pg_catalog." + table)).oid();
  }

  static Stream<Listed> all() {
    return Declared.ALL.byName.values().stream();
  }
}
