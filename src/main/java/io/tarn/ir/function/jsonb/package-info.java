/**
 * PostgreSQL's json and jsonb. Both are held as text: json as it was written, and jsonb in one
 * canonical form.
 */
@NullMarked
package io.tarn.ir.function.jsonb;

import org.jspecify.annotations.NullMarked;
