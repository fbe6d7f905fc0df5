/** PostgreSQL's pg_catalog and information_schema, and the functions that read them. */
@NullMarked
package io.tarn.analysis.postgres.catalog;

import org.jspecify.annotations.NullMarked;
