package io.tarn.syntax.script;

import io.tarn.ir.error.Source;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a script that is parsed and run as one.
 *
 * @param repeat how often to run it: the number after GO
 * @param onError what sqlcmd's {@code :on error} last asked for
 * @param data the lines that follow a COPY FROM STDIN
 */
public record Batch(Source source, int repeat, OnError onError, @Nullable String data) {
  public Batch(Source source, int repeat, OnError onError) {
    this(source, repeat, onError, null);
  }

  public enum OnError {
    UNSTATED,
    EXIT,
    IGNORE
  }
}
