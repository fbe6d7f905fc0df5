/** PL/SQL's collections: their values, and the entries that read and change them. */
@NullMarked
package io.tarn.ir.function.collection;

import org.jspecify.annotations.NullMarked;
