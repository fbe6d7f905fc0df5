/** PostgreSQL's identities of types, and the text in which it reads and writes their values. */
@NullMarked
package io.tarn.ir.text;

import org.jspecify.annotations.NullMarked;
