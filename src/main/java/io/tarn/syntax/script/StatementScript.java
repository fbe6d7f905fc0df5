package io.tarn.syntax.script;

import io.tarn.ir.error.Source;
import io.tarn.syntax.token.Excerpts;
import io.tarn.syntax.token.Extent;
import java.util.Optional;

/** A script in which each top-level statement is a batch. */
final class StatementScript implements Script {
  /** Further along a line than this, a batch does not keep its column. */
  private static final int MAX_INDENT = 1000;

  private final Source source;
  private final Excerpts lines;
  private final Cutter cutter;
  private int offset;

  /** Finds the first statement from an offset on. */
  @FunctionalInterface
  interface Cutter {
    Optional<Extent> next(Source script, int offset);
  }

  StatementScript(Source source, Cutter cutter) {
    this.cutter = cutter;
    this.source = source;
    this.lines = new Excerpts(source, 0);
  }

  @Override
  public Optional<Batch> next() {
    return cutter.next(source, offset).map(this::cut);
  }

  @Override
  public Source rest() {
    return new Source(
        source.name(), indent(offset) + source.text().substring(offset), lines.lineAt(offset));
  }

  int offset() {
    return offset;
  }

  /** Passes over text that is not SQL. */
  void skipTo(int place) {
    offset = place;
  }

  private Batch cut(Extent extent) {
    offset = extent.next();
    String text = indent(extent.start()) + source.text().substring(extent.start(), extent.end());
    return new Batch(
        new Source(source.name(), text, lines.lineAt(extent.start())),
        1,
        Batch.OnError.UNSTATED,
        extent.next() == extent.end()
            ? null
            : source.text().substring(extent.end() + 1, extent.next()));
  }

  /** Blanks in place of what stands before a statement on its line, so that columns stay right. */
  private String indent(int start) {
    int width = 0;
    while (width < start && source.text().charAt(start - width - 1) != '\n') {
      if (++width > MAX_INDENT) {
        return "";
      }
    }
    return " ".repeat(width);
  }
}
