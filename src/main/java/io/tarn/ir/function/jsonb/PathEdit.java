package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.json.JsonText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * A change at the end of a path of keys and indexes. Where the path leads nowhere, only BUILD
 * changes anything.
 */
record PathEdit(Kind kind, List<?> path, Json value) {
  /** The most nulls with which an array is filled up to an index. */
  private static final int MOST_FILLING = 1 << 24;

  enum Kind {
    DELETE,
    REPLACE,
    /** Replaces, or adds. An index out of range adds at that end. */
    PUT,
    INSERT_BEFORE,
    INSERT_AFTER,
    /** Replaces, or adds exactly there, with the containers and nulls that this takes. */
    BUILD
  }

  static Json apply(Kind kind, Json document, List<?> path, Json value) {
    if (document.isScalar() && kind != Kind.BUILD) {
      throw JsonError.JSON_WRONG_KIND.error(
          kind == Kind.DELETE ? "delete path in scalar" : "set path in scalar");
    }
    if (path.size() > JsonText.DEEPEST && kind == Kind.BUILD) {
      throw GeneralError.LIMIT_EXCEEDED.error("the nesting of JSON", JsonText.DEEPEST);
    }
    PathEdit edit = new PathEdit(kind, path, value);
    boolean isEmpty =
        (document instanceof Json.Items items && items.values().isEmpty())
            || (document instanceof Json.Members members && members.values().isEmpty());
    return path.isEmpty() || (isEmpty && !edit.adds()) ? document : edit.within(document, 0);
  }

  private Json within(Json part, int level) {
    if (!(path.get(level) instanceof String step)) {
      throw JsonError.JSON_NULL_PATH_STEP.error(level + 1);
    }
    return switch (part) {
      case Json.Members members -> inObject(members, step, level);
      case Json.Items(List<Json> values) ->
          new Json.Items(inArray(new ArrayList<>(values), step, level));
      default -> {
        if (kind == Kind.BUILD) {
          throw JsonError.JSON_WRONG_KIND
              .error("replace existing key")
              .withDetail("The path assumes key is a composite object, but it is a scalar value.");
        }
        yield part;
      }
    };
  }

  private Json inObject(Json.Members members, String key, int level) {
    Json present = members.values().get(key);
    if (present == null) {
      return makesMissing(level) ? members.with(key, made(level)) : members;
    }
    if (!isLast(level)) {
      return members.with(key, within(present, level + 1));
    }
    if (inserts()) {
      throw JsonError.JSON_WRONG_KIND
          .error("replace existing key")
          .withHint("Try using the function jsonb_set to replace key value.");
    }
    return members.with(key, kind == Kind.DELETE ? null : value);
  }

  private List<Json> inArray(List<Json> values, String step, int level) {
    Integer written = JsonParts.index(step);
    if (written == null) {
      throw JsonError.JSON_STEP_NOT_INTEGER.error(level + 1, step);
    }
    int index = written < 0 ? written + values.size() : written;
    if (kind == Kind.BUILD && (index < 0 || index > MOST_FILLING)) {
      throw JsonError.JSON_STEP_RANGE.error(level + 1, written);
    }
    if (index < 0 || index >= values.size()) {
      if (makesMissing(level)) {
        values.addAll(
            Collections.nCopies(kind == Kind.BUILD ? index - values.size() : 0, Json.Word.NULL));
        values.add(index < 0 ? 0 : values.size(), made(level));
      }
    } else if (!isLast(level)) {
      values.set(index, within(values.get(index), level + 1));
    } else if (inserts()) {
      values.add(kind == Kind.INSERT_AFTER ? index + 1 : index, value);
    } else if (kind == Kind.DELETE) {
      values.remove(index);
    } else {
      values.set(index, value);
    }
    return values;
  }

  /** What stands at a step that was missing. */
  private Json made(int level) {
    if (isLast(level)) {
      return value;
    }
    boolean isIndex = JsonParts.index(String.valueOf(path.get(level + 1))) != null;
    return within(isIndex ? new Json.Items(List.of()) : Json.Members.of(Map.of()), level + 1);
  }

  private boolean makesMissing(int level) {
    return isLast(level) ? adds() : kind == Kind.BUILD;
  }

  private boolean adds() {
    return kind != Kind.DELETE && kind != Kind.REPLACE;
  }

  private boolean inserts() {
    return kind == Kind.INSERT_BEFORE || kind == Kind.INSERT_AFTER;
  }

  private boolean isLast(int level) {
    return level == path.size() - 1;
  }
}
