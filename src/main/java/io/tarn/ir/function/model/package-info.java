/** Oracle's format models, by which numbers and dates become text and back. */
@NullMarked
package io.tarn.ir.function.model;

import org.jspecify.annotations.NullMarked;
