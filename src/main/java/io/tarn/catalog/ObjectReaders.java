package io.tarn.catalog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@link ObjectFormat}. Reflection takes far longer than reading does, so each type's reader
 * is worked out once, when a value of it is first met.
 */
final class ObjectReaders {
  private static final Map<Type, Reader> KNOWN = new ConcurrentHashMap<>();

  /** Reads the value at whose first token the parser stands. */
  @FunctionalInterface
  interface Reader {
    Object read(JsonParser in) throws IOException, ReflectiveOperationException;
  }

  private record Part(int place, Reader reader) {}

  /** Types refer to one another, and most kinds of a sealed one are never met. */
  private static final class Lazy implements Reader {
    private final Type type;
    private volatile @Nullable Reader reader;

    Lazy(Type type) {
      this.type = type;
    }

    @Override
    public Object read(JsonParser in) throws IOException, ReflectiveOperationException {
      Reader known = reader;
      if (known == null) {
        known = of(type);
        reader = known;
      }
      return known.read(in);
    }
  }

  private ObjectReaders() {}

  static Reader of(Type type) throws NoSuchMethodException {
    Reader known = KNOWN.get(type);
    if (known == null) {
      known = type instanceof ParameterizedType generic ? ofMany(generic) : ofOne((Class<?>) type);
      KNOWN.put(type, known);
    }
    return known;
  }

  private static Reader ofOne(Class<?> type) throws NoSuchMethodException {
    if (type.isInterface()) {
      return ofSealed(type);
    } else if (Record.class.isAssignableFrom(type)) {
      return ofRecord(type);
    } else if (type.isEnum()) {
      Map<String, Object> constants = new HashMap<>();
      for (Object constant : type.getEnumConstants()) {
        constants.put(((Enum<?>) constant).name(), constant);
      }
      return in -> named(constants, in.getText(), type);
    }
    return switch (type.getSimpleName()) {
      case "String" -> JsonParser::getText;
      case "boolean", "Boolean" -> JsonParser::getBooleanValue;
      case "int", "Integer" -> JsonParser::getIntValue;
      case "long", "Long" -> JsonParser::getLongValue;
      case "double", "Double" -> in -> Double.valueOf(in.getText());
      case "BigDecimal" -> JsonParser::getDecimalValue;
      default -> throw new IllegalArgumentException("no stored form for " + type);
    };
  }

  private static <T> T named(Map<String, T> known, String name, Class<?> type) throws IOException {
    T found = known.get(name);
    if (found == null) {
      throw new IOException("unknown part " + name + " of " + type.getSimpleName());
    }
    return found;
  }

  private static Reader ofSealed(Class<?> type) {
    Map<String, Reader> kinds = new HashMap<>();
    addKinds(type, kinds);
    return in -> {
      Reader kind = named(kinds, in.nextFieldName(), type);
      in.nextToken();
      Object value = kind.read(in);
      in.nextToken();
      return value;
    };
  }

  private static void addKinds(Class<?> sealed, Map<String, Reader> kinds) {
    for (Class<?> candidate : sealed.getPermittedSubclasses()) {
      if (candidate.isInterface()) {
        addKinds(candidate, kinds);
      } else {
        kinds.putIfAbsent(candidate.getSimpleName(), new Lazy(candidate));
      }
    }
  }

  private static Reader ofRecord(Class<?> type) throws NoSuchMethodException {
    RecordComponent[] components = type.getRecordComponents();
    Map<String, Part> parts = new HashMap<>();
    Class<?>[] classes = new Class<?>[components.length];
    @Nullable Object[] missing = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      parts.put(components[i].getName(), new Part(i, new Lazy(components[i].getGenericType())));
      classes[i] = components[i].getType();
      missing[i] = missing(classes[i]);
    }
    Constructor<?> constructor = type.getDeclaredConstructor(classes);
    return in -> {
      @Nullable Object[] values = missing.clone();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        Part part = named(parts, name, type);
        in.nextToken();
        values[part.place()] = part.reader().read(in);
      }
      return constructor.newInstance(values);
    };
  }

  private static @Nullable Object missing(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "boolean" -> false;
      case "int", "long", "double" -> 0;
      case "List" -> List.of();
      case "Set" -> Set.of();
      case "Map" -> Map.of();
      default -> null;
    };
  }

  private static Reader ofMany(ParameterizedType type) {
    Type[] arguments = type.getActualTypeArguments();
    Reader item = new Lazy(arguments[arguments.length - 1]);
    if (type.getRawType() == Map.class) {
      return in -> {
        Map<String, Object> map = new LinkedHashMap<>();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
          in.nextToken();
          map.put(key, item.read(in));
        }
        return Collections.unmodifiableMap(map);
      };
    }
    boolean isSet = type.getRawType() == Set.class;
    return in -> {
      List<Object> items = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(item.read(in));
      }
      return isSet ? Collections.unmodifiableSet(new LinkedHashSet<>(items)) : List.copyOf(items);
    };
  }
}
