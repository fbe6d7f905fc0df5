package io.tarn.analysis.tsql.system;

import com.google.common.base.Splitter;
import io.tarn.analysis.Context;
import io.tarn.analysis.access.Memberships;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.type.Type;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQL Server's own procedures. */
public final class SystemProcedures {
  private static final String LEVELS =
      "level0type level0name level1type level1name level2type level2name";

  /** Known procedures that Tarn lacks. All that start with xp_ are refused too. */
  private static final Set<String> REFUSED =
      Vocabulary.words(
          """
          sp_addlinkedserver sp_addlinkedsrvlogin sp_addlogin sp_addrole sp_adduser sp_add_job sp_add_jobstep
          sp_add_jobschedule sp_add_jobserver sp_autostats sp_bindefault sp_bindrule sp_changedbowner sp_changeobjectowner
          sp_column_privileges sp_configure sp_createstats sp_cursor sp_cursoropen sp_cursorfetch sp_cursorclose sp_cursor_list
          sp_dboption sp_delete_job sp_depends sp_droprole sp_dropserver sp_dropuser
          sp_execute_external_script sp_fulltext_database sp_grantdbaccess sp_helpconstraint sp_helpdb sp_helpfile sp_helprole
          sp_helprolemember sp_helptrigger sp_helpuser sp_lock sp_msforeachdb sp_oacreate sp_oamethod sp_oadestroy sp_prepexecrpc
          sp_send_dbmail sp_sequence_get_range sp_server_info sp_serveroption sp_settriggerorder
          sp_start_job sp_stop_job sp_table_privileges sp_tableoption sp_unbindefault sp_unbindrule
          sp_who sp_who2 sp_xml_preparedocument sp_xml_removedocument\
          """);

  /**
   * Those that check their callers, or are checked by what they do. Any other is for
   * administrators.
   */
  private static final Set<String> OPEN =
      Vocabulary.words(
          """
          sp_rename sp_renamedb sp_getapplock sp_releaseapplock sp_addextendedproperty sp_updateextendedproperty
          sp_dropextendedproperty sp_set_session_context sp_refreshview sp_refreshsqlmodule sp_addtype sp_droptype
          sp_msforeachtable sp_describe_first_result_set sp_describe_undeclared_parameters sp_helptext sp_help sp_helpindex
          sp_spaceused sp_addrolemember sp_droprolemember sp_addsrvrolemember sp_dropsrvrolemember sp_tables sp_columns
          sp_pkeys sp_fkeys sp_statistics sp_special_columns sp_stored_procedures sp_sproc_columns sp_datatype_info
          sp_databases sp_tablecollations sp_columns_managed sp_procedure_params_100_managed\
          """);

  /** A procedure: its parameters in order, how many of them a call must give, and what it does. */
  record Procedure(String parameters, int required, Function<ProcedureCall, Command> body) {}

  private SystemProcedures() {}

  static boolean isKnown(Name name) {
    String key = name.last().toLowerCase(Locale.ROOT);
    return key.equals("sp_executesql")
        || PreparedBatches.isOwn(key)
        || isRefused(key)
        || find(key) != null;
  }

  /** Binds a call; null if the name is not that of a system procedure. */
  public static @Nullable Command bind(
      Context context, Name name, List<Command.Argument> arguments, @Nullable Target status) {
    String key = name.last().toLowerCase(Locale.ROOT);
    if (key.equals("sp_executesql")) {
      return executeSql(arguments, status);
    }
    if (PreparedBatches.isOwn(key)) {
      return new PreparedBatches(context, key, arguments).bind(status);
    }
    if (isRefused(key) && context.names().object(name) == null) {
      throw GeneralError.UNSUPPORTED.error("the system procedure " + key).at(name.position());
    }
    Procedure procedure = find(key);
    if (procedure == null
        || !(name.qualifier().isEmpty()
            || Set.of("", "sys", Schema.DEFAULT)
                .contains(name.qualifier().getLast().toLowerCase(Locale.ROOT)))) {
      return null;
    }
    if (!OPEN.contains(key.replaceFirst("_(90|100)$", "")) && !key.equals("dbcc checkident")) {
      context.permits().requireAdministrator("run " + key);
    }
    Map<String, Expr> given = match(key, procedure, arguments);
    List<String> names = List.copyOf(given.keySet());
    return new Command.Late(
        List.copyOf(given.values()),
        values ->
            context.defer(later -> {
              ProcedureCall call =
                  new ProcedureCall(
                      later,
                      name,
                      IntStream.range(0, names.size())
                          .boxed()
                          .collect(Collectors.toMap(names::get, values::get)),
                      status);
              Command work = procedure.body().apply(call);
              return key.endsWith("applock") ? work : call.returning(0, work);
            }));
  }

  private static boolean isRefused(String key) {
    return key.startsWith("xp_")
        || REFUSED.contains(key)
        || (find(key) == null && isRefusedVersion(key));
  }

  /** Drivers call the catalog procedures under names such as sp_columns_100. */
  private static boolean isRefusedVersion(String key) {
    String plain =
        key.endsWith("_100") || key.endsWith("_90") ? key.substring(0, key.lastIndexOf('_')) : "";
    return REFUSED.contains(plain) || find(plain) != null;
  }

  private static @Nullable Procedure find(String key) {
    return switch (key) {
      case "sp_rename" -> new Procedure("objname newname objtype", 2, Renaming::bind);
      case "sp_renamedb" -> new Procedure("dbname newname", 2, Renaming::database);
      case "dbcc checkident" -> new Procedure("quiet table action value", 2, IdentityCheck::bind);
      case "sp_addrolemember", "sp_droprolemember" ->
          new Procedure("rolename membername", 2, call -> enrol(call, key, "membername"));
      case "sp_addsrvrolemember", "sp_dropsrvrolemember" ->
          new Procedure("loginame rolename", 2, call -> enrol(call, key, "loginame"));
      case "sp_getapplock" ->
          new Procedure(
              "resource lockmode lockowner locktimeout dbprincipal", 2, ApplicationLocks::get);
      case "sp_releaseapplock" ->
          new Procedure("resource lockowner dbprincipal", 1, ApplicationLocks::release);
      case "sp_addextendedproperty" ->
          new Procedure(
              "name value " + LEVELS, 1, call -> ExtendedProperties.change(call, false, true));
      case "sp_updateextendedproperty" ->
          new Procedure(
              "name value " + LEVELS, 1, call -> ExtendedProperties.change(call, true, true));
      case "sp_dropextendedproperty" ->
          new Procedure("name " + LEVELS, 1, call -> ExtendedProperties.change(call, true, false));
      case "sp_addmessage" ->
          new Procedure("msgnum severity msgtext lang with_log replace", 0, UserMessages::add);
      case "sp_dropmessage" -> new Procedure("msgnum lang", 0, UserMessages::drop);
      case "sp_set_session_context" ->
          new Procedure("key value read_only", 2, Maintenance::setContext);
      case "sp_refreshview" ->
          new Procedure("viewname", 1, call -> Maintenance.refresh(call, "viewname"));
      case "sp_refreshsqlmodule" ->
          new Procedure("name namespace", 1, call -> Maintenance.refresh(call, "name"));
      case "sp_recompile" -> new Procedure("objname", 1, Maintenance::recompile);
      case "sp_db_vardecimal_storage_format" ->
          new Procedure("dbname vardecimal_storage_format", 2, _ -> Command.NOTHING);
      case "sp_updatestats" -> new Procedure("resample", 0, _ -> Command.NOTHING);
      case "sp_addtype" ->
          new Procedure("typename phystype nulltype owner", 2, Maintenance::addType);
      case "sp_droptype" -> new Procedure("typename", 1, Maintenance::dropType);
      case "sp_msforeachtable" ->
          new Procedure("command1 replacechar command2 command3", 1, Maintenance::forEachTable);
      case "sp_describe_first_result_set" ->
          new Procedure("tsql params browse_information_mode", 1, FirstResult::describe);
      case "sp_helptext" -> new Procedure("objname columnname", 1, Help::text);
      case "sp_help" -> new Procedure("objname", 0, Help::object);
      case "sp_helpindex" ->
          new Procedure("objname", 1, call -> call.result(Help.indexes(call.object("objname"))));
      case "sp_spaceused" -> new Procedure("objname updateusage", 0, Help::space);
      default -> DriverProcedures.find(key);
    };
  }

  private static Command enrol(ProcedureCall call, String key, String member) {
    return Memberships.bind(
        call.context(),
        new AccessStatement.Enrol(
            key.startsWith("sp_add"),
            List.of(call.required("rolename")),
            List.of(call.required(member)),
            false,
            call.procedure().position()));
  }

  private static Map<String, Expr> match(
      String name, Procedure procedure, List<Command.Argument> arguments) {
    List<String> parameters =
        Splitter.on(' ').omitEmptyStrings().splitToList(procedure.parameters());
    if (arguments.size() > parameters.size()) {
      throw RoutineError.TOO_MANY_ARGUMENTS.error(name);
    }
    Map<String, Expr> given = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      String parameter =
          arguments.get(i).name() instanceof String written
              ? written.substring(1).toLowerCase(Locale.ROOT)
              : parameters.get(i);
      if (!parameters.contains(parameter)) {
        throw RoutineError.UNKNOWN_PARAMETER.error("@" + parameter, name);
      }
      if (arguments.get(i).value() instanceof Expr value && given.put(parameter, value) != null) {
        throw RoutineError.REPEATED_ARGUMENT.error("@" + parameter);
      }
    }
    for (String parameter : parameters.subList(0, procedure.required())) {
      if (!given.containsKey(parameter)) {
        throw RoutineError.MISSING_ARGUMENT.error(name, "@" + parameter);
      }
    }
    return given;
  }

  /** The statement and its parameter list come first, whatever they are called. */
  private static Command executeSql(List<Command.Argument> arguments, @Nullable Target status) {
    if (arguments.isEmpty()) {
      throw RoutineError.MISSING_ARGUMENT.error("sp_executesql", "@statement");
    }
    Expr parameters = arguments.size() > 1 ? unicode(arguments.get(1), "@params") : Expr.string("");
    Command.Callee callee =
        new Command.Text(Dialect.TSQL, unicode(arguments.getFirst(), "@statement"), parameters);
    return new Command.Call(
        callee,
        arguments.subList(Math.min(2, arguments.size()), arguments.size()),
        status,
        List.of());
  }

  private static Expr unicode(Command.Argument argument, String parameter) {
    if (argument.value() instanceof Expr value
        && (value.type() == Type.Simple.NULL
            || (value.type() instanceof Type.Text text && text.national()))) {
      return value;
    }
    throw RoutineError.WRONG_PARAMETER_TYPE
        .error(parameter, "ntext/nchar/nvarchar")
        .withHint("Write N before the string, or declare the variable as nvarchar.");
  }
}
