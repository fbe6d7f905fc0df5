/** What the writers for Trino and Spark share. */
@NullMarked
package io.tarn.engine.sql.cluster;

import org.jspecify.annotations.NullMarked;
