package io.tarn.web;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method and a path, in which {@code {name}} stands for one part, and a last {@code {*}} for the
 * rest.
 *
 * @param isOpen whether it needs no login
 */
record Endpoint(String method, String path, boolean isOpen, Endpoint.Handler handler) {
  /** Sends the response to a request. */
  @FunctionalInterface
  interface Handler {
    void handle(Request request) throws IOException;
  }

  static Endpoint open(String method, String path, Handler handler) {
    return new Endpoint(method, path, true, handler);
  }

  static Endpoint guarded(String method, String path, Handler handler) {
    return new Endpoint(method, path, false, handler);
  }

  /** The parts that stand in the place of its names; null if this is not its path. */
  @Nullable List<String> match(List<String> parts) {
    List<String> pattern = Splitter.on('/').splitToList(path);
    List<String> values = new ArrayList<>();
    for (int i = 0; i < Math.min(pattern.size(), parts.size()); i++) {
      if (pattern.get(i).equals("{*}")) {
        values.add(String.join("/", parts.subList(i, parts.size())));
        return values;
      } else if (pattern.get(i).startsWith("{")) {
        values.add(parts.get(i));
      } else if (!pattern.get(i).equals(parts.get(i))) {
        return null;
      }
    }
    return pattern.size() == parts.size() ? values : null;
  }
}
