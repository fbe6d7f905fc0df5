package io.tarn.syntax.token;

import io.tarn.ir.error.Source;

/** Finds where parts of a text start, without counting from its top each time. */
public final class Excerpts {
  private final Source source;
  private int offset;
  private int line;

  /** The column of {@code offset}; 0 if it has yet to be found. */
  private int column;

  /** Takes {@code offset} to lie on the source's first line. */
  public Excerpts(Source source, int offset) {
    this.source = source;
    this.offset = offset;
    this.line = source.firstLine();
  }

  public int lineAt(int target) {
    String text = source.text();
    int step = target - offset;
    int before = line;
    while (offset < target) {
      line += text.charAt(offset++) == '\n' ? 1 : 0;
    }
    while (offset > target) {
      line -= text.charAt(--offset) == '\n' ? 1 : 0;
    }
    column = line == before && column > 0 ? column + step : 0;
    return line;
  }

  /** Makes a source of its own from a text that starts at an offset. */
  Source at(int start, String text) {
    lineAt(start);
    if (column == 0) {
      column = source.at(start).column();
    }
    return new Source(source.name(), text, line, column);
  }
}
