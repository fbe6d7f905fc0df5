/** The times at which schedules are due, and the record of their runs. */
@NullMarked
package io.tarn.ir.schedule;

import org.jspecify.annotations.NullMarked;
