/** COPY, and Greenplum's external tables. */
@NullMarked
package io.tarn.analysis.postgres.copy;

import org.jspecify.annotations.NullMarked;
