/** The meaning of Oracle's SQL and PL/SQL. */
@NullMarked
package io.tarn.analysis.plsql;

import org.jspecify.annotations.NullMarked;
