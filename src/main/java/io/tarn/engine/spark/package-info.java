/** Spark's SQL and errors. */
@NullMarked
package io.tarn.engine.spark;

import org.jspecify.annotations.NullMarked;
