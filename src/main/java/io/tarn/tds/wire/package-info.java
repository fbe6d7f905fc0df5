/** Packets, the messages that they carry, and TLS around or inside them. */
@NullMarked
package io.tarn.tds.wire;

import org.jspecify.annotations.NullMarked;
