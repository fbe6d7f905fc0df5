package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.plsql.function.FilePackage;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that Oracle's own packages declare. */
final class SuppliedTypes {
  private static final int MOST_IN_LIST = 32_767;
  private static final Type SHORT_TEXT = Type.Text.varchar(4000);
  private static final Type LONG_TEXT = Type.Text.varchar(32_767);
  private static final DeclaredType INTEGER = DeclaredType.of(Type.Int.INT32);

  /** What DBMS_SQL tells of a column. */
  static final Type.Row DESCRIPTION =
      DeclaredType.record(
          "DBMS_SQL.DESC_REC",
          Stream.of(
                  "TYPE",
                  "MAX_LEN",
                  "NAME",
                  "NAME_LEN",
                  "SCHEMA_NAME",
                  "SCHEMA_NAME_LEN",
                  "PRECISION",
                  "SCALE",
                  "CHARSETID",
                  "CHARSETFORM",
                  "NULL_OK")
              .map(name ->
                  new Type.Field(
                      "COL_" + name,
                      name.endsWith("NAME")
                          ? LONG_TEXT
                          : name.equals("NULL_OK") ? Type.Simple.BOOLEAN : Type.Int.INT32))
              .toList());

  private SuppliedTypes() {}

  /** Takes a full name in lower case. */
  static @Nullable DeclaredType named(String name) {
    return switch (name) {
      case "sys_refcursor" -> DeclaredType.CURSOR;
      case "natural", "naturaln" ->
          INTEGER.within(0, Integer.MAX_VALUE).required(name.endsWith("n"));
      case "positive", "positiven" ->
          INTEGER.within(1, Integer.MAX_VALUE).required(name.endsWith("n"));
      case "signtype" -> INTEGER.within(-1, 1);
      case "simple_integer" -> INTEGER.required(true);
      case "dbms_id", "dbms_quoted_id" ->
          DeclaredType.of(Type.Text.varchar(name.equals("dbms_id") ? 128 : 130));
      case "utl_file.file_type" -> DeclaredType.of(FilePackage.HANDLE);
      case "odcinumberlist" -> list(name, Type.Simple.NUMBER, MOST_IN_LIST);
      case "odcivarchar2list", "utl_call_stack.unit_qualified_name" ->
          list(name, SHORT_TEXT, MOST_IN_LIST);
      case "odcidatelist" -> list(name, Type.DATE_WITH_TIME, MOST_IN_LIST);
      case "dbms_debug_vc2coll" -> list(name, Type.Text.varchar(1000), 0);
      case "dbms_sql.number_table", "dbms_utility.number_array" ->
          indexed(name, Type.Simple.NUMBER);
      case "dbms_sql.date_table" -> indexed(name, Type.DATE_WITH_TIME);
      case "dbms_sql.varchar2_table" -> indexed(name, SHORT_TEXT);
      case "dbms_sql.varchar2s" -> indexed(name, Type.Text.varchar(256));
      case "dbms_sql.varchar2a", "dbms_output.chararr" -> indexed(name, LONG_TEXT);
      case "dbms_sql.desc_rec", "dbms_sql.desc_rec2", "dbms_sql.desc_rec3" ->
          DeclaredType.of(DESCRIPTION);
      case "dbms_sql.desc_tab", "dbms_sql.desc_tab2", "dbms_sql.desc_tab3" ->
          indexed(name, DESCRIPTION);
      default -> null;
    };
  }

  private static DeclaredType list(String name, Type element, int limit) {
    return DeclaredType.of(
        new Type.Array(element, new Type.Collection(name.toUpperCase(Locale.ROOT), null, limit)));
  }

  private static DeclaredType indexed(String name, Type element) {
    return DeclaredType.of(
        new Type.Array(
            element, new Type.Collection(name.toUpperCase(Locale.ROOT), Type.Int.INT32, 0)));
  }
}
