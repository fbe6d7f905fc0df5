/** Reads files whose records name their own fields. Each record is seen as a JSON object. */
@NullMarked
package io.tarn.lake.record;

import org.jspecify.annotations.NullMarked;
