/**
 * The definitions that PostgreSQL, Greenplum and Oracle share: relations, types, schemas and
 * databases. The package above binds those of T-SQL and LPSQL.
 */
@NullMarked
package io.tarn.analysis.ddl.standard;

import org.jspecify.annotations.NullMarked;
