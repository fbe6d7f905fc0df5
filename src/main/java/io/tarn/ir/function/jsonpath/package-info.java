/** PostgreSQL's jsonpath. A value of the type is held as its canonical text. */
@NullMarked
package io.tarn.ir.function.jsonpath;

import org.jspecify.annotations.NullMarked;
