package io.tarn.analysis.plsql.catalog;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.analysis.plsql.function.EnvironmentFunctions;
import io.tarn.analysis.plsql.type.NlsParameters;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the views of Oracle's dictionary. A user's object of the same name hides one. */
public final class DataDictionary {
  /** Each makes a view, with or without the column of its objects' owners. */
  private static final Map<String, Function<Boolean, DictionaryView<?>>> VIEWS =
      Map.ofEntries(
          Map.entry("objects", UnitViews::objects),
          Map.entry("source", UnitViews::source),
          Map.entry("errors", UnitViews::errors),
          Map.entry("procedures", UnitViews::procedures),
          Map.entry("triggers", UnitViews::triggers),
          Map.entry("tables", RelationViews::tables),
          Map.entry("tab_columns", RelationViews::columns),
          Map.entry("tab_cols", RelationViews::columns),
          Map.entry("tab_partitions", PartitionViews::partitions),
          Map.entry("part_tables", PartitionViews::tables),
          Map.entry("part_key_columns", PartitionViews::keyColumns),
          Map.entry("ind_partitions", PartitionViews::ofIndexes),
          Map.entry("ind_subpartitions", PartitionViews::ofIndexes),
          Map.entry("tab_comments", RelationViews::tableComments),
          Map.entry("col_comments", RelationViews::columnComments),
          Map.entry("views", RelationViews::views),
          Map.entry("mviews", _ -> RelationViews.materializedViews()),
          Map.entry("sequences", RelationViews::sequences),
          Map.entry("synonyms", RelationViews::synonyms),
          Map.entry("constraints", _ -> KeyViews.constraints()),
          Map.entry("cons_columns", _ -> KeyViews.constraintColumns()),
          Map.entry("indexes", KeyViews::indexes),
          Map.entry("ind_columns", KeyViews::indexColumns));

  private static final Map<String, String> SYNONYMS =
      Map.of(
          "tabs",
          "user_tables",
          "cols",
          "user_tab_columns",
          "obj",
          "user_objects",
          "ind",
          "user_indexes",
          "seq",
          "user_sequences",
          "syn",
          "user_synonyms");
  private static final Pattern NAME = Pattern.compile("(user|all|dba)_(.+)");

  /** A handler must not take one of these for a table that is missing. */
  private static final Pattern LACKING =
      Pattern.compile(
          "g?v\\$\\w+|(user|all|dba)_(segments|extents|free_space|data_files|dependencies|arguments|types|directories|db_links|jobs|lobs|recyclebin|external_\\w+|scheduler_\\w+|mview_\\w+|\\w+_privs|\\w+_statistics|tab_(subpartitions|modifications|identity_cols)|subpart_key_columns|part_indexes|ind_expressions)");

  /** Storage clauses have no effect, so all tables are shown in Oracle's usual tablespace. */
  static final String TABLESPACE = "USERS";

  private DataDictionary() {}

  /** Null if the name is not the dictionary's. */
  public static @Nullable Plan view(Context context, Name name) {
    boolean maybeOurs =
        name.qualifier().isEmpty() || name.qualifier().getLast().equalsIgnoreCase("sys");
    String written = name.last().toLowerCase(Locale.ROOT);
    Plan rows = maybeOurs ? view(SYNONYMS.getOrDefault(written, written)) : null;
    if (rows == null
        && maybeOurs
        && LACKING.matcher(written).matches()
        && context.names().object(name) == null) {
      throw GeneralError.UNSUPPORTED.error("the view " + name.last()).at(name.position());
    }
    return rows == null
            || (name.qualifier().isEmpty() && context.names().find(name, Namespace.OBJECT) != null)
        ? null
        : rows;
  }

  private static @Nullable Plan view(String name) {
    Matcher parts = NAME.matcher(name);
    if (parts.matches()
        && VIEWS.get(parts.group(2)) instanceof Function<Boolean, DictionaryView<?>> view) {
      boolean everywhere = !parts.group(1).equals("user");
      return view.apply(everywhere).scan(everywhere);
    }
    return switch (name) {
      case "nls_session_parameters", "v$nls_parameters" ->
          pairs("PARAMETER", "VALUE", session -> NlsParameters.values(session.settings()));
      case "nls_database_parameters" -> pairs("PARAMETER", "VALUE", _ -> databaseProperties());
      case "database_properties" ->
          pairs("PROPERTY_NAME", "PROPERTY_VALUE", _ -> databaseProperties());
      case "all_users", "dba_users" -> names("USERNAME", DataDictionary::users);
      case "v$session" -> sessions();
      case "v$database" -> names("NAME", DataDictionary::database);
      case "v$instance" -> names("INSTANCE_NAME", DataDictionary::database);
      case "global_name" -> names("GLOBAL_NAME", DataDictionary::database);
      case "user_tablespaces", "dba_tablespaces" ->
          names("TABLESPACE_NAME", _ -> Stream.of(TABLESPACE));
      default -> null;
    };
  }

  private static Plan sessions() {
    Tabulation<Activity> view = new Tabulation<>();
    Stream.of("SID", "SERIAL#", "AUDSID")
        .forEach(column ->
            view.column(column, Type.Simple.NUMBER, each -> BigDecimal.valueOf(each.id())));
    return view.column(
            "USERNAME", Type.VARCHAR, each -> each.peer().login().toUpperCase(Locale.ROOT))
        .column("STATUS", Type.VARCHAR, each -> each.isRunning() ? "ACTIVE" : "INACTIVE")
        .column("MACHINE", Type.VARCHAR, Activity::host)
        .column("PROGRAM", Type.VARCHAR, each -> Strings.emptyToNull(each.application()))
        .column("OSUSER", Type.VARCHAR, _ -> null)
        .column("TERMINAL", Type.VARCHAR, _ -> null)
        .scan(session -> session.sessions().all(session.catalog()).stream());
  }

  private static Plan pairs(
      String name, String value, Function<SessionState, Map<String, String>> entries) {
    return new Tabulation<Map.Entry<String, String>>()
        .column(name, Type.VARCHAR, Map.Entry::getKey)
        .column(value, Type.VARCHAR, Map.Entry::getValue)
        .scan(session -> entries.apply(session).entrySet().stream());
  }

  private static Plan names(String column, Function<SessionState, Stream<String>> names) {
    return new Tabulation<String>().column(column, Type.VARCHAR, name -> name).scan(names);
  }

  private static Map<String, String> databaseProperties() {
    Map<String, String> properties = new TreeMap<>(NlsParameters.values(Settings.INITIAL));
    properties.put("NLS_CHARACTERSET", "AL32UTF8");
    properties.put("DEFAULT_PERMANENT_TABLESPACE", TABLESPACE);
    return properties;
  }

  private static Stream<String> database(SessionState session) {
    return Stream.of(session.database().name().toUpperCase(Locale.ROOT));
  }

  private static Stream<String> users(SessionState session) {
    return session.catalog().children(session.database().id(), Namespace.SCHEMA).stream()
        .map(schema -> EnvironmentFunctions.owner(session, (Schema) schema));
  }
}
