package io.tarn.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.schema.CatalogObject;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;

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
      return type.cast(ObjectReaders.of(type).read(in));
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

  private static Type argument(Type generic, int index) {
    return ((ParameterizedType) generic).getActualTypeArguments()[index];
  }
}
