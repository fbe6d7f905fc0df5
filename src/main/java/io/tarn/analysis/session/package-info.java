/** A connection's settings by name, and the statements about the connection. */
@NullMarked
package io.tarn.analysis.session;

import org.jspecify.annotations.NullMarked;
