package io.tarn.analysis.dictionary;

import com.google.common.collect.Sets;
import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the views and functions of the schema {@code tarn}. A user's object of the same name hides
 * one.
 */
public final class Dictionary {
  private static final String SCHEMA = "tarn";
  private static final Set<String> NEEDING_NO_SCHEMA = Set.of("all_source", "all_sources");

  private static final Map<String, Supplier<ObjectView<?>>> OF_OBJECTS =
      Map.ofEntries(
          Map.entry("tables", TableViews::tables),
          Map.entry("columns", TableViews::columns),
          Map.entry("keys", TableViews::keys),
          Map.entry("partitions", TableViews::partitions),
          Map.entry("files", TableViews::files),
          Map.entry("snapshots", TableViews::snapshots),
          Map.entry("refreshes", RefreshViews::refreshes),
          Map.entry("materialized_views", RefreshViews::views),
          Map.entry("loaded_files", TableViews::loadedFiles),
          Map.entry("routines", CodeViews::routines),
          Map.entry("packages", CodeViews::packages),
          Map.entry("parameters", CodeViews::parameters),
          Map.entry("dependencies", DependencyView::view),
          Map.entry("all_source", CodeViews::source),
          Map.entry("all_sources", CodeViews::source));

  private static final Map<String, Supplier<Plan>> OF_ACTIVITY =
      Map.of(
          "queries",
          ActivityViews::queries,
          "engines",
          EngineView::engines,
          "sessions",
          ActivityViews::sessions,
          "output",
          ActivityViews::output,
          "options",
          ActivityViews::options,
          "schedules",
          ScheduleViews::schedules,
          "runs",
          ScheduleViews::runs,
          "run_profiles",
          ScheduleViews::profiles);

  private Dictionary() {}

  /** Whether a name can be the dictionary's. */
  private static boolean holds(Name name) {
    return name.qualifier().isEmpty()
        ? NEEDING_NO_SCHEMA.contains(key(name))
        : name.qualifier().getLast().equalsIgnoreCase(SCHEMA);
  }

  /** A view's rows; null if the name is not the dictionary's. */
  public static @Nullable Plan view(Context context, Name name) {
    if (!holds(name) || context.names().find(name, Namespace.OBJECT) != null) {
      return null;
    }
    if (OF_ACTIVITY.get(key(name)) instanceof Supplier<Plan> view) {
      return view.get();
    }
    Database database =
        name.parts().size() > 2
            ? context.names().database(name.parts().getFirst())
            : context.names().database();
    if (database == null) {
      return null;
    }
    return objectView(context, name).ofAll(context, database);
  }

  /**
   * The rows of a view that is called with an object's name; null if the name is not the
   * dictionary's.
   */
  public static @Nullable Plan tableFunction(
      ExpressionBinder binder, Name name, List<Expression> arguments) {
    if (FieldViews.isCalled(binder.context(), name, "fields")) {
      return FieldViews.fields(binder.context(), objectName(binder, name, arguments));
    }
    if (!holds(name) || binder.context().names().find(name, Namespace.OBJECT) != null) {
      return null;
    }
    if (key(name).equals("changes")) {
      return ChangedRows.bind(binder, name, arguments);
    }
    return objectView(binder.context(), name)
        .ofOne(binder.context(), objectName(binder, name, arguments));
  }

  /** A call of {@code tarn.ddl(name)} or {@code typed_view(name)}; null for any other function. */
  public static @Nullable Expr function(ExpressionBinder binder, Expression.Call call) {
    if (FieldViews.isCalled(binder.context(), call.name(), "typed_view")) {
      return FieldViews.typedView(
          binder.context(), objectName(binder, call.name(), call.arguments()));
    }
    if (!holds(call.name()) || !key(call.name()).equals("ddl")) {
      return null;
    }
    Context context = binder.context();
    context.uncached();
    return SessionFunction.of(
            "ddl",
            (_, arguments) ->
                named(context, arguments[0]).findFirst().map(Described::definition).orElse(null))
        .call(Type.STRING, objectName(binder, call.name(), call.arguments()));
  }

  /** The objects that a function's argument names, of which only overloads make several. */
  static Stream<Described> named(Context context, @Nullable Object name) {
    return name instanceof String text
        ? callees(context, Parser.name(context.language().dialect(), text))
            .filter(context.uncached().session().rights()::sees)
            .map(found -> new Described(context, found))
        : Stream.empty();
  }

  static Stream<CatalogObject> callees(Context context, Name name) {
    return context.names().callee(name) instanceof CatalogObject found
        ? Stream.of(found)
        : Namesakes.of(context, name).stream().map(CatalogObject.class::cast);
  }

  private static ObjectView<?> objectView(Context context, Name name) {
    Supplier<ObjectView<?>> view = OF_OBJECTS.get(key(name));
    if (view == null) {
      throw NameError.UNKNOWN_OBJECT
          .error(name)
          .withHint(
              Suggestion.didYouMean(
                  name.last(), Sets.union(OF_OBJECTS.keySet(), OF_ACTIVITY.keySet())))
          .at(name.position());
    }
    // Its rows are found through this context, which therefore must not outlive the statement.
    context.uncached();
    return view.get();
  }

  private static Expr objectName(
      ExpressionBinder binder, Name function, List<Expression> arguments) {
    if (arguments.size() != 1) {
      throw TypeError.ARGUMENT_COUNT.error(function, 1).at(function.position());
    }
    return binder.convert(arguments.getFirst(), Type.STRING, TypeRules.Conversion.CAST);
  }

  private static String key(Name name) {
    return name.last().toLowerCase(Locale.ROOT);
  }
}
