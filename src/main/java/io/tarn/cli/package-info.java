/** The command line, and the door through which its commands reach a served home. */
@NullMarked
package io.tarn.cli;

import org.jspecify.annotations.NullMarked;
