/**
 * PostgreSQL's arithmetic: numerics whose values each have a scale, and checked integers and
 * floats.
 */
@NullMarked
package io.tarn.ir.function.numeric;

import org.jspecify.annotations.NullMarked;
