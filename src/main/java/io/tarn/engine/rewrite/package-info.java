/** Rewrites of closed plans that suit any engine. */
@NullMarked
package io.tarn.engine.rewrite;

import org.jspecify.annotations.NullMarked;
