package io.tarn.ir.schema;

import io.tarn.ir.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL text as its author wrote it. It is analysed again wherever it is used.
 *
 * @param nullEqualsNull whether it was written under T-SQL's ANSI_NULLS OFF
 * @param doubleQuotedStrings whether it was written under T-SQL's QUOTED_IDENTIFIER OFF
 * @param pins the names in it that keep the meaning that they had when it was written
 * @param reading set if its literals keep the values that they had then
 */
public record Code(
    Dialect dialect,
    String text,
    boolean nullEqualsNull,
    boolean doubleQuotedStrings,
    List<Pin> pins,
    @Nullable Reading reading) {
  public Code(Dialect dialect, String text, boolean nullEqualsNull, boolean doubleQuotedStrings) {
    this(dialect, text, nullEqualsNull, doubleQuotedStrings, List.of(), null);
  }

  public Code(Dialect dialect, String text) {
    this(dialect, text, false, false);
  }

  /**
   * What a name stands for, whatever has been renamed since.
   *
   * @param written empty for a row type whose values the code takes apart
   * @param columns those that the object had, which are all that the code sees of it
   */
  public record Pin(List<String> written, long object, List<PinnedColumn> columns) {}

  /** A table's column by its id, or a view's by its place from 1, with the name that it had. */
  public record PinnedColumn(int id, String name) {}

  /**
   * What the value of a literal such as {@code 'now'} or {@code '01/02/2024 10:00'} depends on.
   *
   * @param moment in ISO 8601's form
   */
  public record Reading(String moment, String zone, String dateOrder) {}

  public Code withText(String newText) {
    return new Code(dialect, newText, nullEqualsNull, doubleQuotedStrings, pins, reading);
  }

  public Code withPins(List<Pin> newPins) {
    return new Code(dialect, text, nullEqualsNull, doubleQuotedStrings, newPins, reading);
  }

  public Code withReading(Reading newReading) {
    return new Code(dialect, text, nullEqualsNull, doubleQuotedStrings, pins, newReading);
  }

  public boolean pins(CatalogObject object) {
    return pins.stream().anyMatch(pin -> pin.object() == object.id());
  }

  /** Whether the code names an object, and does not just have rows of its type. */
  public boolean names(CatalogObject object) {
    return pins.stream().anyMatch(pin -> pin.object() == object.id() && !pin.written().isEmpty());
  }
}
