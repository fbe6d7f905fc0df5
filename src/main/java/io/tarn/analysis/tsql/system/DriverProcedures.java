package io.tarn.analysis.tsql.system;

import io.tarn.ir.program.Command;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the procedures through which drivers read the catalog. */
final class DriverProcedures {
  private static final String TABLE = "table_name table_owner table_qualifier";

  private DriverProcedures() {}

  /** A name that ends in _100 is the procedure as SQL Server 2008 extended it. */
  static SystemProcedures.@Nullable Procedure find(String key) {
    return switch (key) {
      case "sp_databases" -> of("", 0, DriverCatalog::databases);
      case "sp_tables" -> of(TABLE + " table_type fusepattern", 0, DriverCatalog::tables);
      case "sp_columns" -> of(TABLE + " column_name odbcver", 1, DriverCatalog::columns);
      case "sp_columns_100" ->
          of(TABLE + " column_name namescope odbcver fusepattern", 1, DriverCatalog::columns);
      case "sp_columns_managed" ->
          of("catalog owner table column schematype", 0, DriverCatalog::managedColumns);
      case "sp_tablecollations_100" -> of("object", 1, DriverCatalog::collations);
      case "sp_datatype_info", "sp_datatype_info_90", "sp_datatype_info_100" ->
          of("data_type odbcver", 0, DriverCatalog::types);
      case "sp_pkeys" -> of(TABLE, 1, DriverKeys::primaryKeys);
      case "sp_fkeys" ->
          of(
              "pktable_name pktable_owner pktable_qualifier fktable_name fktable_owner fktable_qualifier",
              0,
              DriverKeys::foreignKeys);
      case "sp_statistics", "sp_statistics_100" ->
          of(TABLE + " index_name is_unique accuracy", 1, DriverKeys::statistics);
      case "sp_special_columns", "sp_special_columns_100" ->
          of(TABLE + " col_type scope nullable odbcver", 1, DriverKeys::specialColumns);
      case "sp_stored_procedures" ->
          of("sp_name sp_owner sp_qualifier fusepattern", 0, DriverRoutines::procedures);
      case "sp_sproc_columns", "sp_sproc_columns_100" ->
          of(
              "procedure_name procedure_owner procedure_qualifier column_name odbcver fusepattern",
              0,
              DriverRoutines::parameters);
      case "sp_procedure_params_100_managed" ->
          of(
              "procedure_name group_number procedure_schema parameter_name",
              1,
              DriverRoutines::managedParameters);
      case "sp_describe_undeclared_parameters" ->
          of("tsql params", 1, UndeclaredParameters::describe);
      default -> null;
    };
  }

  private static SystemProcedures.Procedure of(
      String parameters, int required, Function<ProcedureCall, Command> body) {
    return new SystemProcedures.Procedure(parameters, required, body);
  }
}
