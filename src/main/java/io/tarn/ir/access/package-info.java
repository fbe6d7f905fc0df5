/** Who may do what: principals, their grants, and the rights that follow. It knows no dialect. */
@NullMarked
package io.tarn.ir.access;

import org.jspecify.annotations.NullMarked;
