package io.tarn.ir.error;

/** A place in SQL text. Lines and columns count from 1, and are worked out only when asked for. */
public record Position(Source source, int offset) {
  /** The line within the batch or routine, which is what T-SQL's ERROR_LINE reports. */
  public int line() {
    return 1 + (int) source.text().chars().limit(offset).filter(c -> c == '\n').count();
  }

  public int fileLine() {
    return source.firstLine() + line() - 1;
  }

  /** The column in the file, where other text may stand before the source's first line. */
  public int column() {
    return offsetInLine() + (lineStart() == 0 ? source.firstColumn() : 1);
  }

  /** The place within {@link #lineText}, counted from 0. */
  public int offsetInLine() {
    return offset - lineStart();
  }

  /** The line as it may be shown, without its secrets. */
  public String lineText() {
    int end = source.text().indexOf('\n', offset);
    return Secrets.masked(source.text())
        .substring(lineStart(), end < 0 ? source.text().length() : end)
        .stripTrailing();
  }

  private int lineStart() {
    return source.text().lastIndexOf('\n', offset - 1) + 1;
  }

  @Override
  public String toString() {
    return source.name() + ":" + fileLine() + ":" + column();
  }
}
