package io.tarn.syntax.script;

import java.util.List;
import java.util.Locale;

/** The queries by which SQL*Plus's commands ask the database. */
final class SqlPlusQueries {
  private SqlPlusQueries() {}

  static String print(String name, boolean isCursor) {
    return isCursor
        ? "BEGIN DBMS_SQL.RETURN_RESULT(:" + name + "); END;"
        : "SELECT :" + name + " AS \"" + name + "\" FROM dual";
  }

  /** With no name, SHOW ERRORS tells of the unit that was changed last. */
  static String show(List<String> words) {
    if (words.getFirst().equalsIgnoreCase("user")
        || words.getFirst().equalsIgnoreCase("con_name")) {
      return words.getFirst().equalsIgnoreCase("user")
          ? "SELECT USER FROM dual"
          : "SELECT SYS_CONTEXT('USERENV', 'CON_NAME') AS con_name FROM dual";
    }
    String unit =
        words.size() > 2
            ? literal(words.getLast().substring(words.getLast().lastIndexOf('.') + 1))
            : "(SELECT MAX(object_name) FROM user_objects WHERE timestamp = (SELECT MAX(timestamp) FROM user_objects"
                + " WHERE object_type IN ('PROCEDURE', 'FUNCTION', 'PACKAGE', 'PACKAGE BODY', 'TRIGGER')))";
    return """
    DECLARE
      unit VARCHAR2(128);
      found BOOLEAN := FALSE;
    BEGIN
      SELECT %s INTO unit FROM dual;
      FOR each IN (SELECT line, position, text FROM all_errors WHERE name = unit ORDER BY sequence) LOOP
        DBMS_OUTPUT.PUT_LINE(unit || ' ' || each.line || '/' || each.position || ' ' || each.text);
        found := TRUE;
      END LOOP;
      IF NOT found THEN DBMS_OUTPUT.PUT_LINE('No errors.'); END IF;
    END;\
    """
        .formatted(unit);
  }

  static String describe(String name) {
    int dot = name.lastIndexOf('.');
    return """
    SELECT column_name AS "Name", DECODE(nullable, 'N', 'NOT NULL') AS "Null?",
      data_type || CASE
        WHEN char_length > 0 THEN '(' || char_length || ')'
        WHEN data_precision IS NOT NULL THEN '(' || data_precision || NULLIF(',' || data_scale, ',0') || ')'
      END AS "Type"
    FROM all_tab_columns WHERE table_name = %s AND owner = %s ORDER BY column_id\
    """
        .formatted(
            literal(name.substring(dot + 1)),
            dot < 0 ? "SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')" : literal(name.substring(0, dot)));
  }

  private static String literal(String name) {
    return "'" + name.toUpperCase(Locale.ROOT).replace("'", "''") + "'";
  }
}
