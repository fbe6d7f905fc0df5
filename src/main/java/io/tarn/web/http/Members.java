package io.tarn.web.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The members of a request's JSON object. One that is null counts as absent. */
public final class Members {
  private final JsonNode object;

  /** Refuses any other member than these, since a misspelt one must not pass unnoticed. */
  Members(JsonNode object, List<String> allowed) {
    if (!object.isObject()) {
      throw Refusal.badRequest("The body must be a JSON object.");
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!allowed.contains(member.getKey())) {
        throw Refusal.badRequest(
            "The body has a member \"%s\", but takes only: %s."
                .formatted(member.getKey(), String.join(", ", allowed)));
      }
    }
    this.object = object;
  }

  public @Nullable JsonNode node(String name) {
    return object.hasNonNull(name) ? object.get(name) : null;
  }

  public String text(String name) {
    if (optionalText(name) instanceof String text) {
      return text;
    }
    throw Refusal.badRequest("The body needs a member \"" + name + "\".");
  }

  public @Nullable String optionalText(String name) {
    return typed(name, JsonNode::isTextual, "a string") instanceof JsonNode text
        ? text.textValue()
        : null;
  }

  public boolean flag(String name) {
    return typed(name, JsonNode::isBoolean, "true or false") instanceof JsonNode flag
        && flag.booleanValue();
  }

  public int number(String name, int least, int most, int usual) {
    return typed(
                name,
                node -> node.isInt() && node.intValue() >= least && node.intValue() <= most,
                "a whole number from " + least + " to " + most)
            instanceof JsonNode number
        ? number.intValue()
        : usual;
  }

  private @Nullable JsonNode typed(String name, Predicate<JsonNode> fits, String wanted) {
    JsonNode node = node(name);
    if (node != null && !fits.test(node)) {
      throw Refusal.badRequest("The member \"" + name + "\" must be " + wanted + ".");
    }
    return node;
  }

  /** Equal for two bodies that differ only in their blanks and in the order of their members. */
  public String canonical() {
    Map<String, JsonNode> sorted = new TreeMap<>();
    object.properties().forEach(member -> sorted.put(member.getKey(), member.getValue()));
    return ApiJson.write(sorted);
  }
}
