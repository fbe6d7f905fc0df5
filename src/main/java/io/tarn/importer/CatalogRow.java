package io.tarn.importer;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A row of one of SQL Server's catalog views. */
record CatalogRow(Map<String, Object> values) {
  static List<CatalogRow> query(Connection connection, String sql) throws SQLException {
    List<CatalogRow> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        Map<String, Object> values = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          if (result.getObject(i) instanceof Object value) {
            values.put(columns.getColumnLabel(i), value);
          }
        }
        rows.add(new CatalogRow(values));
      }
    }
    return rows;
  }

  /** The rows of a query, in their order, by the object that each belongs to. */
  static ListMultimap<Long, CatalogRow> byObject(Connection connection, String sql)
      throws SQLException {
    return Multimaps.index(query(connection, sql), row -> row.number("object_id"));
  }

  boolean has(String column) {
    return values.containsKey(column);
  }

  String text(String column) {
    return Objects.toString(values.get(column), "");
  }

  long number(String column) {
    return values.get(column) instanceof Number number ? number.longValue() : 0;
  }

  boolean flag(String column) {
    return Boolean.TRUE.equals(values.get(column)) || number(column) != 0;
  }

  /** A name, in brackets. */
  String quoted(String column) {
    return "[" + text(column).replace("]", "]]") + "]";
  }

  /** The row's own name, with its schema. */
  String title() {
    return quoted("schema_name") + "." + quoted("name");
  }
}
