/** The text, CSV and binary forms of PostgreSQL's COPY. */
@NullMarked
package io.tarn.lake.copy;

import org.jspecify.annotations.NullMarked;
