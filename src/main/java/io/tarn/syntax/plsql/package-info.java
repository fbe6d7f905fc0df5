/** Oracle's SQL and PL/SQL: tokens, scripts, expressions and statements. */
@NullMarked
package io.tarn.syntax.plsql;

import org.jspecify.annotations.NullMarked;
