package io.tarn.ir.function.jsonb;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one document, for as long as no other takes its place and no garbage is
 * collected. A variable keeps the very same text from one statement to the next, so no text is
 * compared.
 */
final class LastDocument<T> {
  private record Known<T>(String text, T facts) {}

  private volatile WeakReference<@Nullable Known<T>> last = new WeakReference<>(null);

  @SuppressWarnings("ReferenceEquality")
  @Nullable T of(String text) {
    Known<T> known = last.get();
    return known != null && known.text == text ? known.facts : null;
  }

  void remember(String text, T facts) {
    last = new WeakReference<>(new Known<>(text, facts));
  }
}
