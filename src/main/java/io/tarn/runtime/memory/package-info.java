/**
 * Runs whole queries in the JVM over rows that no table holds: the catalog's, and those of arrays.
 */
@NullMarked
package io.tarn.runtime.memory;

import org.jspecify.annotations.NullMarked;
