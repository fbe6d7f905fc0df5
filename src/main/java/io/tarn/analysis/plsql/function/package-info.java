/** Oracle's built-in functions and packages. */
@NullMarked
package io.tarn.analysis.plsql.function;

import org.jspecify.annotations.NullMarked;
