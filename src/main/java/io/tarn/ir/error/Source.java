package io.tarn.ir.error;

/**
 * A piece of SQL text: a batch, a routine's definition or a dynamic statement.
 *
 * @param name the file or routine that an error names
 * @param firstLine the line of that file on which {@code text} starts, counted from 1
 * @param firstColumn the column of that line at which it starts, counted from 1
 */
public record Source(String name, String text, int firstLine, int firstColumn) {
  /** The name of a text that a program has made. */
  public static final String DYNAMIC = "dynamic SQL";

  public Source(String name, String text) {
    this(name, text, 1);
  }

  public Source(String name, String text, int firstLine) {
    this(name, text, firstLine, 1);
  }

  public Position at(int offset) {
    return new Position(this, offset);
  }
}
