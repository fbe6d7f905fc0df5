/**
 * Materialized views: whether they are fresh, their refreshes, and the queries that they answer.
 */
@NullMarked
package io.tarn.runtime.materialized;

import org.jspecify.annotations.NullMarked;
