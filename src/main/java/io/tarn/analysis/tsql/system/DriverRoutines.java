package io.tarn.analysis.tsql.system;

import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that tell drivers of routines and their parameters. */
final class DriverRoutines {
  private static final int INPUT = 1;
  private static final int INPUT_AND_OUTPUT = 2;

  /** The members of .NET's SqlDbType, by their numbers. */
  private static final List<String> MANAGED_TYPES =
      List.of(
          ("bigint,binary,bit,char,datetime,decimal,float,image,int,money,nchar,ntext,nvarchar,real,"
                  + "uniqueidentifier,smalldatetime,smallint,smallmoney,text,timestamp,tinyint,varbinary,"
                  + "varchar,sql_variant,,xml,,,,,table type,date,time,datetime2,datetimeoffset")
              .split(",", -1));

  private DriverRoutines() {}

  private static Stream<SystemObject> routines(
      ProcedureCall call, String prefix, boolean patterns) {
    return call.objects(
        prefix,
        patterns,
        ObjectKind.SQL_STORED_PROCEDURE,
        ObjectKind.SQL_SCALAR_FUNCTION,
        ObjectKind.SQL_INLINE_TABLE_VALUED_FUNCTION,
        ObjectKind.SQL_TABLE_VALUED_FUNCTION);
  }

  private static <T> SystemView<T> named(SystemView<T> view, Function<T, SystemObject> routine) {
    return view.name("PROCEDURE_QUALIFIER", e -> routine.apply(e).database())
        .name("PROCEDURE_OWNER", e -> routine.apply(e).schema())
        .column(
            "PROCEDURE_NAME",
            Type.Text.nvarchar(134),
            e -> routine.apply(e).name() + (routine.apply(e).kind().isFunction() ? ";0" : ";1"));
  }

  static Command procedures(ProcedureCall call) {
    return call.result(
        named(SystemView.of(_ -> routines(call, "sp", call.takesPatterns())), o -> o)
            .integer("NUM_INPUT_PARAMS NUM_OUTPUT_PARAMS NUM_RESULT_SETS", _ -> -1)
            .absent("REMARKS", DriverCatalog.REMARKS)
            .small("PROCEDURE_TYPE", _ -> 2));
  }

  /** A procedure's status comes first, as a function's result does. */
  private static Stream<Shapes.Parameter> withResult(SystemObject routine) {
    TableColumn status = new TableColumn(0, "", Type.Int.INT32, "int", false, null, null);
    return Stream.concat(
        routine.kind().isFunction()
            ? Stream.empty()
            : Stream.of(new Shapes.Parameter(new SystemColumn(routine, status, 0), true, false)),
        Shapes.parameters(routine));
  }

  /** T-SQL names another dialect's parameters with a sign too. */
  private static String name(Shapes.Parameter parameter) {
    String name = parameter.column().name();
    return parameter.column().position() == 0
        ? "@RETURN_VALUE"
        : name.startsWith("@") ? name : "@" + name;
  }

  private static int direction(Shapes.Parameter parameter, int ofResult) {
    return parameter.column().position() == 0
        ? ofResult
        : parameter.isOutput() ? INPUT_AND_OUTPUT : INPUT;
  }

  private static SystemView.Value<Shapes.Parameter> ofTableType(
      Function<Shapes.Parameter, @Nullable String> part) {
    return p -> p.column().type().base() == BaseType.TABLE_TYPE ? part.apply(p) : null;
  }

  private static SystemView<Shapes.Parameter> typeLocation(
      SystemView<Shapes.Parameter> view, String prefix) {
    return view.name(prefix + "TYPE_CATALOG_NAME", ofTableType(p -> p.column().object().database()))
        .name(
            prefix + "TYPE_SCHEMA_NAME",
            ofTableType(
                p -> p.column().type().schema() instanceof Schema schema ? schema.name() : null));
  }

  static Command parameters(ProcedureCall call) {
    Function<Shapes.Parameter, OdbcType> type = p -> OdbcType.of(call, p.column().type());
    Predicate<String> wanted = call.matcher("column_name", call.takesPatterns());
    SystemView<Shapes.Parameter> view =
        named(
                SystemView.of(_ ->
                    routines(call, "procedure", call.takesPatterns())
                        .flatMap(DriverRoutines::withResult)
                        .filter(p -> wanted.test(name(p)))),
                p -> p.column().object())
            .name("COLUMN_NAME", DriverRoutines::name)
            .small("COLUMN_TYPE", p -> direction(p, 5));
    OdbcType.sized(view, type, p -> p.column().type().name())
        .small("RADIX", p -> type.apply(p).radix())
        .small("NULLABLE", p -> p.column().column().nullable())
        .absent("REMARKS", DriverCatalog.REMARKS)
        .absent("COLUMN_DEF", SystemView.LONG_TEXT);
    OdbcType.classified(view, type)
        .integer("CHAR_OCTET_LENGTH", p -> type.apply(p).octets())
        .integer("ORDINAL_POSITION", p -> p.column().position())
        .varchar("IS_NULLABLE", 254, p -> p.column().column().nullable() ? "YES" : "NO");
    if (call.isNewer()) {
      typeLocation(view, "SS_").absent(DriverCatalog.EXTENSIONS, SystemView.NAME);
    }
    return call.result(view.absent("SS_DATA_TYPE", Type.Int.UINT8));
  }

  /** What .NET's DeriveParameters reads. */
  static Command managedParameters(ProcedureCall call) {
    Predicate<String> named = call.matcher("procedure_name", false);
    Predicate<String> wanted = call.matcher("parameter_name", false);
    String schema =
        Objects.requireNonNullElse(call.text("procedure_schema"), call.session().schema().name());
    Function<Shapes.Parameter, TypeFacts> type = p -> p.column().type();
    SystemView<Shapes.Parameter> view =
        SystemView.of(_ ->
                routines(call, "", false)
                    .filter(o -> named.test(o.name()) && o.schema().equalsIgnoreCase(schema))
                    .flatMap(DriverRoutines::withResult)
                    .filter(p -> wanted.test(name(p))))
            .name("PARAMETER_NAME", DriverRoutines::name)
            .small("PARAMETER_TYPE", p -> direction(p, 4))
            .small(
                "MANAGED_DATA_TYPE",
                p ->
                    MANAGED_TYPES.indexOf(
                        type.apply(p).base().spelling().replace("numeric", "decimal")))
            .bit("IS_NULLABLE", p -> p.column().column().nullable())
            .integer(
                "CHARACTER_MAXIMUM_LENGTH",
                p -> type.apply(p).characters() instanceof Integer most ? Math.max(0, most) : null)
            .small(
                "NUMERIC_PRECISION",
                p -> type.apply(p).base().isNumber() ? type.apply(p).precision() : null)
            .small(
                "NUMERIC_SCALE",
                p -> type.apply(p).base().isNumber() ? type.apply(p).optionalScale() : null);
    return call.result(
        typeLocation(view, "")
            .name("TYPE_NAME", p -> type.apply(p).name())
            .absent("XML_CATALOGNAME XML_SCHEMANAME XML_SCHEMACOLLECTIONNAME", SystemView.NAME)
            .integer(
                "SS_DATETIME_PRECISION",
                p -> type.apply(p).base().isTemporal() ? type.apply(p).scale() : null));
  }
}
