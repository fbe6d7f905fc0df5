package io.tarn.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.schema.CatalogObject;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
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
 * The JSON in which definitions are stored. Jackson's data binding would do this too, but takes
 * longer to load than the rest of start-up.
 *
 * <ul>
 *   <li>A record is an object with a member for each component that is not null. A member that is
 *       missing reads as null, zero, false or empty, so a component can be added.
 *   <li>A value of a sealed interface is an object with one member, named after its class.
 *   <li>An enum constant is its name, a list or set an array, and a map an object.
 * </ul>
 *
 * <p>The names of those classes, components and constants are therefore part of a home's format,
 * and a test reads definitions that were stored under them.
 */
public final class ObjectFormat {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  /** Reflection takes far longer than reading does, and a catalog view reads every definition. */
  private static final Map<Class<?>, Layout> LAYOUTS = new ConcurrentHashMap<>();

  private static final Map<Class<?>, Map<String, Class<?>>> KINDS = new ConcurrentHashMap<>();

  /** A record's components, and its constructor. */
  private static final class Layout {
    private final List<String> names = new ArrayList<>();
    private final List<Type> types = new ArrayList<>();
    private final @Nullable Object[] missing;
    private final Constructor<?> constructor;

    Layout(Class<?> type) throws NoSuchMethodException {
      RecordComponent[] components = type.getRecordComponents();
      Class<?>[] classes = new Class<?>[components.length];
      missing = new Object[components.length];
      for (int i = 0; i < components.length; i++) {
        names.add(components[i].getName());
        types.add(components[i].getGenericType());
        classes[i] = components[i].getType();
        missing[i] = missing(classes[i]);
      }
      constructor = type.getDeclaredConstructor(classes);
    }
  }

  private ObjectFormat() {}

  public static String write(CatalogObject object) {
    return write(object, CatalogObject.class);
  }

  /** Writes any record that is made of the same kinds of parts. */
  public static <T> String write(T object, Class<T> type) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(out, object, type);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot store " + object, e);
    }
    return text.toString();
  }

  public static CatalogObject read(String text) {
    return read(text, CatalogObject.class);
  }

  public static <T> T read(String text, Class<T> type) {
    try (JsonParser in = JSON.createParser(text)) {
      in.nextToken();
      return type.cast(read(in, type));
    } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
      throw GeneralError.STORAGE_FAILED.error(
          "a definition in the metastore", String.valueOf(e.getMessage()));
    }
  }

  private static void write(JsonGenerator out, Object value, Type declared)
      throws IOException, ReflectiveOperationException {
    if (declared instanceof Class<?> type && type.isInterface()) {
      Class<?> actual = value instanceof Enum<?> e ? e.getDeclaringClass() : value.getClass();
      out.writeStartObject();
      out.writeFieldName(actual.getSimpleName());
      write(out, value, actual);
      out.writeEndObject();
      return;
    }
    switch (value) {
      case String _, Boolean _, Integer _, Long _, Double _ -> out.writeObject(value);
      case BigDecimal number -> out.writeNumber(number);
      case Enum<?> constant -> out.writeString(constant.name());
      case Collection<?> items -> {
        out.writeStartArray();
        for (Object item : items) {
          write(out, item, argument(declared, 0));
        }
        out.writeEndArray();
      }
      case Map<?, ?> map -> {
        out.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          out.writeFieldName((String) entry.getKey());
          write(out, entry.getValue(), argument(declared, 1));
        }
        out.writeEndObject();
      }
      case Record record -> writeRecord(out, record);
      default -> throw new IllegalArgumentException("no stored form for " + value.getClass());
    }
  }

  private static void writeRecord(JsonGenerator out, Record record)
      throws IOException, ReflectiveOperationException {
    out.writeStartObject();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Object part = component.getAccessor().invoke(record);
      if (part != null) {
        out.writeFieldName(component.getName());
        write(out, part, component.getGenericType());
      }
    }
    out.writeEndObject();
  }

  private static Object read(JsonParser in, Type declared)
      throws IOException, ReflectiveOperationException {
    if (declared instanceof ParameterizedType generic) {
      return generic.getRawType() == Map.class ? readMap(in, generic) : readItems(in, generic);
    }
    Class<?> type = (Class<?>) declared;
    if (type.isInterface()) {
      Class<?> actual = subclass(type, in.nextFieldName());
      in.nextToken();
      Object value = read(in, actual);
      in.nextToken();
      return value;
    }
    if (Record.class.isAssignableFrom(type)) {
      return readRecord(in, type);
    }
    if (type.isEnum()) {
      return type.getField(in.getText()).get(null);
    }
    return switch (type.getSimpleName()) {
      case "String" -> in.getText();
      case "boolean", "Boolean" -> in.getBooleanValue();
      case "int", "Integer" -> in.getIntValue();
      case "long", "Long" -> in.getLongValue();
      case "double", "Double" -> Double.valueOf(in.getText());
      case "BigDecimal" -> in.getDecimalValue();
      default -> throw new IllegalArgumentException("no stored form for " + type);
    };
  }

  private static Class<?> subclass(Class<?> sealed, String name) throws IOException {
    Map<String, Class<?>> kinds = KINDS.get(sealed);
    if (kinds == null) {
      kinds = new HashMap<>();
      addKinds(sealed, kinds);
      KINDS.put(sealed, kinds);
    }
    if (kinds.get(name) instanceof Class<?> found) {
      return found;
    }
    throw new IOException("unknown kind " + name);
  }

  private static void addKinds(Class<?> sealed, Map<String, Class<?>> kinds) {
    for (Class<?> candidate : sealed.getPermittedSubclasses()) {
      if (candidate.isInterface()) {
        addKinds(candidate, kinds);
      } else {
        kinds.putIfAbsent(candidate.getSimpleName(), candidate);
      }
    }
  }

  private static Object readItems(JsonParser in, ParameterizedType declared)
      throws IOException, ReflectiveOperationException {
    List<Object> items = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      items.add(read(in, argument(declared, 0)));
    }
    return declared.getRawType() == Set.class
        ? Collections.unmodifiableSet(new LinkedHashSet<>(items))
        : List.copyOf(items);
  }

  private static Object readMap(JsonParser in, ParameterizedType declared)
      throws IOException, ReflectiveOperationException {
    Map<String, Object> map = new LinkedHashMap<>();
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      map.put(key, read(in, argument(declared, 1)));
    }
    return Collections.unmodifiableMap(map);
  }

  private static Object readRecord(JsonParser in, Class<?> type)
      throws IOException, ReflectiveOperationException {
    Layout layout = LAYOUTS.get(type);
    if (layout == null) {
      layout = new Layout(type);
      LAYOUTS.put(type, layout);
    }
    @Nullable Object[] parts = layout.missing.clone();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      int index = layout.names.indexOf(name);
      if (index < 0) {
        throw new IOException("unknown part " + name + " of " + type.getSimpleName());
      }
      in.nextToken();
      parts[index] = read(in, layout.types.get(index));
    }
    return layout.constructor.newInstance(parts);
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

  private static Type argument(Type generic, int index) {
    return ((ParameterizedType) generic).getActualTypeArguments()[index];
  }
}
