/** The entries for arrays and rows. */
@NullMarked
package io.tarn.ir.function.array;

import org.jspecify.annotations.NullMarked;
