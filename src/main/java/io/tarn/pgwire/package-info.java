/** The door for PostgreSQL's clients: version 3 of its protocol. */
@NullMarked
package io.tarn.pgwire;

import org.jspecify.annotations.NullMarked;
