/** What the network doors share: listening, TLS, logins and limits. */
@NullMarked
package io.tarn.server;

import org.jspecify.annotations.NullMarked;
