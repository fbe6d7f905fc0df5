package io.tarn.ir.schema;

import io.tarn.ir.Dialect;
import java.util.List;

/**
 * SQL text as its author wrote it. It is analysed again wherever it is used.
 *
 * @param nullEqualsNull whether it was written under T-SQL's ANSI_NULLS OFF
 * @param doubleQuotedStrings whether it was written under T-SQL's QUOTED_IDENTIFIER OFF
 * @param pins the names in it that keep the meaning that they had when it was written
 */
public record Code(
    Dialect dialect,
    String text,
    boolean nullEqualsNull,
    boolean doubleQuotedStrings,
    List<Pin> pins) {
  public Code(Dialect dialect, String text, boolean nullEqualsNull, boolean doubleQuotedStrings) {
    this(dialect, text, nullEqualsNull, doubleQuotedStrings, List.of());
  }

  public Code(Dialect dialect, String text) {
    this(dialect, text, false, false);
  }

  /**
   * What a name stands for, whatever has been renamed since.
   *
   * @param columns those that the object had, which are all that the code sees of it
   */
  public record Pin(List<String> written, long object, List<PinnedColumn> columns) {}

  /** A table's column by its id, or a view's by its place from 1, with the name that it had. */
  public record PinnedColumn(int id, String name) {}

  public Code withText(String newText) {
    return new Code(dialect, newText, nullEqualsNull, doubleQuotedStrings, pins);
  }

  public Code withPins(List<Pin> newPins) {
    return new Code(dialect, text, nullEqualsNull, doubleQuotedStrings, newPins);
  }

  public boolean pins(CatalogObject object) {
    return pins.stream().anyMatch(pin -> pin.object() == object.id());
  }
}
