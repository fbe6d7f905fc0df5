/** Sends large plans to Trino or Spark, and keeps the rest on DuckDB. */
@NullMarked
package io.tarn.runtime.remote;

import org.jspecify.annotations.NullMarked;
