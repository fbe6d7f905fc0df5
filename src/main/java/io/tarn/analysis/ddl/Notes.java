package io.tarn.analysis.ddl;

import com.google.common.collect.Maps;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Identity;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an object's properties. A note on one of its columns has that column's id in its key.
 */
public final class Notes {
  public static final String COMMENT = "comment";
  public static final String STORED_AS = "stored as";

  /** The table's changes neither check nor cascade to the rows that refer to it. */
  public static final String UNGUARDED = "unguarded";

  /** What follows its parent's name in that of a partition which Greenplum's syntax made. */
  public static final String PARTITION_SUFFIX = "partition suffix";

  private Notes() {}

  /** A key has two comments: {@code comment} as a constraint, and {@code index comment}. */
  public static String ofConstraint(long constraint, String key) {
    return "constraint " + constraint + ":" + key;
  }

  /** The key of a parameter in PostgreSQL's WITH (…); that of USING is {@code using}. */
  public static String storageParameter(String name) {
    return "storage:" + name;
  }

  public static Map<String, String> storageParameters(Identity identity) {
    return under(storageParameter(""), identity);
  }

  public static String ofColumn(int column, String key) {
    return "column " + column + ":" + key;
  }

  /** The key of an entry of TBLPROPERTIES. */
  public static String tableProperty(String name) {
    return "property:" + name;
  }

  /** The entries of TBLPROPERTIES, in the order of their names. */
  public static Map<String, String> tableProperties(Identity identity) {
    return under(tableProperty(""), identity);
  }

  /** The notes whose keys start so, by the rest of their keys. */
  public static Map<String, String> under(String prefix, Identity identity) {
    Map<String, String> found = new TreeMap<>();
    Maps.filterKeys(identity.properties(), key -> key.startsWith(prefix))
        .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
    return found;
  }

  /** Whether a constraint's name was made up for it. */
  public static boolean isSystemNamed(Constraint constraint) {
    return constraint.name().endsWith("__" + TableDraft.suffix(constraint.id()));
  }

  /** Sets a note, or with null removes it. */
  public static Identity with(Identity identity, String key, @Nullable String value) {
    Map<String, String> properties = new HashMap<>(identity.properties());
    properties.compute(key, (_, _) -> value);
    return identity.withProperties(properties);
  }

  static Identity moveColumn(Identity identity, int from, int to) {
    String prefix = ofColumn(from, "");
    return identity.withProperties(
        identity.properties().entrySet().stream()
            .collect(
                Collectors.toMap(
                    entry ->
                        entry.getKey().startsWith(prefix)
                            ? ofColumn(to, entry.getKey().substring(prefix.length()))
                            : entry.getKey(),
                    Map.Entry::getValue)));
  }

  static Identity withoutColumn(Identity identity, int column) {
    return identity.withProperties(
        Maps.filterKeys(identity.properties(), key -> !key.startsWith(ofColumn(column, ""))));
  }
}
