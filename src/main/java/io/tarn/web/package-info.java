/** The door for HTTP: the API, and the files of the console. It knows no SQL. */
@NullMarked
package io.tarn.web;

import org.jspecify.annotations.NullMarked;
