package io.tarn.ir.session;

import org.jspecify.annotations.Nullable;

/**
 * A statement that ran on the engine.
 *
 * @param source the file or routine that holds it
 * @param rows those that it returned or changed; null if it failed
 * @param files the files of the lake that were left to read after pruning
 * @param bytes their size
 * @param login the principal whose connection it was
 * @param module the id of the innermost routine or trigger that was running; 0 for none
 * @param engine where it ran
 * @param reason why it ran there
 */
public record LoggedQuery(
    long id,
    int connection,
    long startMillis,
    double elapsedMillis,
    String source,
    String text,
    @Nullable Long rows,
    long files,
    long bytes,
    @Nullable String error,
    long login,
    long module,
    String engine,
    String reason) {
  public LoggedQuery withoutText() {
    return new LoggedQuery(
        id,
        connection,
        startMillis,
        elapsedMillis,
        source,
        "",
        rows,
        files,
        bytes,
        null,
        login,
        module,
        engine,
        reason);
  }
}
