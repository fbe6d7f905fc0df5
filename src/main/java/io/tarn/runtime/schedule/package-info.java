/** Runs schedules: decides when each is due, runs its statement, and keeps the record. */
@NullMarked
package io.tarn.runtime.schedule;

import org.jspecify.annotations.NullMarked;
