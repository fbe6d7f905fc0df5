package io.tarn.ir.schema;

import io.tarn.ir.type.Type;
import java.util.List;

/**
 * The columns that make a table open, so that a name which it does not declare is a field of its
 * records.
 */
public final class Openness {
  /** Holds the fields that are not declared. {@code *} leaves it out. */
  public static final String EXTRA = "_extra";

  /** Holds all the fields. */
  public static final String MAP = "_map";

  private Openness() {}

  public static boolean isExtra(String name, Type type) {
    return name.equalsIgnoreCase(EXTRA)
        && (type instanceof Type.Text || type.equals(Type.Document.ANY));
  }

  public static boolean isMap(String name, Type type) {
    return name.equalsIgnoreCase(MAP)
        && type instanceof Type.Document document
        && document.shape() == Type.Document.Shape.MAP;
  }

  public static boolean holdsFields(String name, Type type) {
    return isExtra(name, type) || isMap(name, type);
  }

  public static boolean isOpen(List<TableColumn> columns) {
    return columns.stream().anyMatch(column -> holdsFields(column.name(), column.type()));
  }
}
