/** HTTP's requests and responses on a visit's socket. */
@NullMarked
package io.tarn.web.http;

import org.jspecify.annotations.NullMarked;
