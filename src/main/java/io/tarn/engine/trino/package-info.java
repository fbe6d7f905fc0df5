/** Trino's SQL and errors. */
@NullMarked
package io.tarn.engine.trino;

import org.jspecify.annotations.NullMarked;
