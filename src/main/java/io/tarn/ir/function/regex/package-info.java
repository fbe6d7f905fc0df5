/**
 * PostgreSQL's regular expressions, which choose among matches as POSIX does, and the patterns of
 * SIMILAR TO and LIKE.
 */
@NullMarked
package io.tarn.ir.function.regex;

import org.jspecify.annotations.NullMarked;
