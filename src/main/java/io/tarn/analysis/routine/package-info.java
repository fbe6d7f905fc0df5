/** Defines, finds and calls the routines that their parameters' types tell apart. */
@NullMarked
package io.tarn.analysis.routine;

import org.jspecify.annotations.NullMarked;
