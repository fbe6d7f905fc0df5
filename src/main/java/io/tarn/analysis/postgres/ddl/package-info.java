/** PostgreSQL's and Greenplum's statements on relations, schemas and databases. */
@NullMarked
package io.tarn.analysis.postgres.ddl;

import org.jspecify.annotations.NullMarked;
