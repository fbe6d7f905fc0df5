/** Binds the definitions of schedules. */
@NullMarked
package io.tarn.analysis.schedule;

import org.jspecify.annotations.NullMarked;
