/** Connections to the engines that Tarn reaches over JDBC. */
@NullMarked
package io.tarn.engine.jdbc;

import org.jspecify.annotations.NullMarked;
