/** What PostgreSQL's dialect means. */
@NullMarked
package io.tarn.analysis.postgres;

import org.jspecify.annotations.NullMarked;
