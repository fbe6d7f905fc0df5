/** The statements of PostgreSQL and Greenplum, and PL/pgSQL. */
@NullMarked
package io.tarn.syntax.postgres;

import org.jspecify.annotations.NullMarked;
