/** Checks what a statement may do, and binds the statements that grant and revoke. */
@NullMarked
package io.tarn.analysis.access;

import org.jspecify.annotations.NullMarked;
