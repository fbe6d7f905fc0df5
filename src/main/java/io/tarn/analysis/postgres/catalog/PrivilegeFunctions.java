package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * has_table_privilege and its like. Every login may use every object, so each holds for whatever
 * exists.
 */
final class PrivilegeFunctions {
  private PrivilegeFunctions() {}

  static void define(Signatures all) {
    define(
        all,
        "has_table_privilege|has_sequence_privilege|has_any_column_privilege",
        List.of(""),
        Type.ObjectId.RELATION);
    define(all, "has_column_privilege", List.of("text, ", "int2, "), Type.ObjectId.RELATION);
    define(all, "has_schema_privilege", List.of(""), Type.ObjectId.SCHEMA);
    define(all, "has_function_privilege", List.of(""), Type.ObjectId.SIGNATURE);
    define(all, "has_type_privilege", List.of(""), Type.ObjectId.TYPE);
    define(
        all,
        "has_database_privilege|has_tablespace_privilege|has_language_privilege|pg_has_role",
        List.of(""),
        Type.ObjectId.OID);
  }

  /**
   * The arguments are perhaps a role, then the object by name or oid, perhaps a column, and the
   * privilege.
   */
  private static void define(
      Signatures all, String names, List<String> columns, Type.ObjectId kind) {
    for (String role : List.of("", "name, ", "oid, ")) {
      for (String column : columns) {
        CatalogFunctions.define(
            all,
            "%1$s(%2$stext, %3$stext) bool; %1$s(%2$soid, %3$stext) bool"
                .formatted(names, role, column),
            given -> exists(given.survey(), kind, given.values().get(role.isEmpty() ? 0 : 1)));
      }
    }
  }

  private static @Nullable Boolean exists(Survey survey, Type.ObjectId kind, Object object) {
    if (kind == Type.ObjectId.OID) {
      return true;
    }
    long oid =
        object instanceof String name ? ObjectNames.require(survey, kind, name) : (Long) object;
    return ObjectNames.of(survey, kind, oid).name().equals(Long.toString(oid)) ? null : true;
  }
}
