/** Runs whole queries in the JVM, over the catalog, arrays, and tables whose rows are at hand. */
@NullMarked
package io.tarn.runtime.memory;

import org.jspecify.annotations.NullMarked;
