/** Closed plans as SQL: what every engine's writer shares, and what callers see of one. */
@NullMarked
package io.tarn.engine.sql;

import org.jspecify.annotations.NullMarked;
