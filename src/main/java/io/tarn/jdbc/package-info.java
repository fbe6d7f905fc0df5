/** The embedded JDBC driver, which leads a stock driver to a door within the same process. */
@NullMarked
package io.tarn.jdbc;

import org.jspecify.annotations.NullMarked;
