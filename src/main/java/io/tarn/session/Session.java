package io.tarn.session;

import io.tarn.analysis.Language;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.result.Output;
import java.nio.file.Path;
import java.util.List;

/** One connection. It runs one request at a time. */
public interface Session extends AutoCloseable {
  /**
   * Runs a script batch by batch.
   *
   * @param folder where the files that the script includes are looked for
   * @param goOn whether later batches run after one that had an unhandled error
   * @return whether there was no unhandled error
   */
  boolean run(Source script, Path folder, boolean goOn, Output output);

  Dialect dialect();

  /** Whether typed text can be run as it is, or needs more lines. */
  boolean isComplete(String text);

  /** The names and keywords that could replace the last word of the text before the cursor. */
  List<String> completions(String text, int cursor);

  /** Stops the running request. Any thread may call this. */
  void cancel();

  /**
   * How far the running statement is, from 0 to 1; negative if unknown. Any thread may call this.
   */
  double progress();

  boolean inTransaction();

  /**
   * Ends a script or a shell as its dialect's own tool does: SQL*Plus commits. Returns whether that
   * had no error.
   */
  default boolean finish(Output output) {
    return !inTransaction()
        || !Language.of(dialect()).policy().beginsImplicitly()
        || run(new Source("<end>", "COMMIT"), Path.of(""), false, output);
  }

  /** Rolls back an open transaction. */
  @Override
  void close();
}
