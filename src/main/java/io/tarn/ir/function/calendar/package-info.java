/** Dates, times and intervals by PostgreSQL's rules: their text, arithmetic, fields and zones. */
@NullMarked
package io.tarn.ir.function.calendar;

import org.jspecify.annotations.NullMarked;
