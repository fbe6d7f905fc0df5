/** PostgreSQL's built-in functions and operators, one file for a subject. */
@NullMarked
package io.tarn.analysis.postgres.function;

import org.jspecify.annotations.NullMarked;
