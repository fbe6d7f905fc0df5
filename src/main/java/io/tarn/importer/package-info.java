/** Copies a live database into a home, as a client of both. */
@NullMarked
package io.tarn.importer;

import org.jspecify.annotations.NullMarked;
