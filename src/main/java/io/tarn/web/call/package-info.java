/** Runs the SQL that the API is sent, and keeps what long calls have given. */
@NullMarked
package io.tarn.web.call;

import org.jspecify.annotations.NullMarked;
