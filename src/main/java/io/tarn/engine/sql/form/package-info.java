/** The SQL of function entries for Trino and Spark, written once in terms of a vocabulary. */
@NullMarked
package io.tarn.engine.sql.form;

import org.jspecify.annotations.NullMarked;
