/** Compiles block-structured code, such as PL/pgSQL's, into programs. */
@NullMarked
package io.tarn.analysis.block;

import org.jspecify.annotations.NullMarked;
