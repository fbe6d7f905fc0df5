package io.tarn.web.call;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/**
 * What is told of a call without its results.
 *
 * @param sql its start, without secrets
 * @param progress of the running statement, from 0 to 1; null if that is not known
 */
public record Summary(
    String id,
    String sql,
    String dialect,
    long startedMillis,
    double elapsedMs,
    boolean profiled,
    @Nullable Double progress,
    @JsonUnwrapped Verdict verdict) {
  Summary with(double newElapsedMs, @Nullable Double newProgress, Verdict newVerdict) {
    return new Summary(
        id, sql, dialect, startedMillis, newElapsedMs, profiled, newProgress, newVerdict);
  }
}
