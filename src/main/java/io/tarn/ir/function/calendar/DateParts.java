package io.tarn.ir.function.calendar;

import java.time.LocalDate;
import java.time.ZoneId;

/**
 * What the text of a moment says.
 *
 * @param infinity 1 or -1 for an infinity, and then the other parts mean nothing
 * @param microseconds the time of day, up to and including 24 hours
 */
record DateParts(int infinity, LocalDate date, long microseconds, ZoneId zone) {}
