package io.tarn.catalog;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One area of the metastore's texts under keys. */
public final class StoredValues {
  private final MetastoreConnection connection;
  private final String area;

  StoredValues(MetastoreConnection connection, String area) {
    this.connection = connection;
    this.area = area;
  }

  public @Nullable String get(String key) {
    List<String> found =
        connection.query(
            "SELECT content FROM tarn_values WHERE area = ? AND name = ?",
            row -> row.text(1),
            area,
            key);
    return found.isEmpty() ? null : found.getFirst();
  }

  public long number(String key, long otherwise) {
    String text = get(key);
    return text == null ? otherwise : Long.parseLong(text);
  }

  /** The entries whose keys start with the prefix. */
  public NavigableMap<String, String> entries(String prefix) {
    NavigableMap<String, String> entries = new TreeMap<>();
    connection
        .query(
            "SELECT name, content FROM tarn_values WHERE area = ? AND name >= ? AND name < ?",
            row -> Map.entry(row.text(1), row.text(2)),
            area,
            prefix,
            prefix + Character.toString(Character.MAX_CODE_POINT))
        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  public void put(String key, Object value) {
    connection.update(
        "INSERT INTO tarn_values VALUES (?, ?, ?)"
            + " ON CONFLICT (area, name) DO UPDATE SET content = excluded.content",
        area,
        key,
        value.toString());
  }

  public void remove(String key) {
    connection.update("DELETE FROM tarn_values WHERE area = ? AND name = ?", area, key);
  }
}
