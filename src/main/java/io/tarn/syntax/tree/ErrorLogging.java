package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import org.jspecify.annotations.Nullable;

/**
 * LOG ERRORS.
 *
 * @param table null for the one that is named after the target
 */
public record ErrorLogging(
    @Nullable Name table, @Nullable Expression tag, long limit, Position position) {}
