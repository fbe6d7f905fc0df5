package io.tarn.lake.record;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.function.jsonb.DocumentScalars;
import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Expr.Call;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that is taken from every record while a file is read.
 *
 * @param path the keys and positions that lead to a field; empty for the whole record
 * @param form a function of the field that raises no error, and whose other arguments are constant;
 *     null for the field itself, as ANY
 */
public record Extraction(List<String> path, @Nullable Call form) {
  private static final Set<ScalarFunction> FORMS =
      Set.of(
          DocumentParts.TEXT,
          DocumentParts.KIND,
          DocumentParts.REST,
          DocumentScalars.FITTING,
          DocumentScalars.UNFIT);

  /** An extraction, and the column of documents that it is taken from. */
  public record From(Column source, Extraction extraction) {}

  /** Null if the expression does more than such an extraction from a column. */
  public static @Nullable From of(Expr expr) {
    Call form = null;
    Expr value = expr;
    if (expr instanceof Call call && FORMS.contains(call.function())) {
      value = call.arguments().getFirst();
      form = applied(call, Expr.nullOf(Type.Document.ANY));
    } else if (!(expr.type() instanceof Type.Document || expr instanceof Column)) {
      return null;
    }
    List<String> path = new ArrayList<>();
    while (value instanceof Call(var function, var arguments, Type.Document _)) {
      if (function.equals(DocumentParts.MEMBER)
          && arguments.getLast() instanceof Expr.Constant(String step, _)) {
        path.addFirst(step);
      } else if (!function.equals(Lengths.RELABEL)
          && !readsExtra(function, arguments.getFirst(), path)) {
        return null;
      }
      value = arguments.getFirst();
    }
    return value instanceof Column source
        ? new From(source, new Extraction(List.copyOf(path), form))
        : null;
  }

  private static boolean readsExtra(ScalarFunction function, Expr text, List<String> path) {
    return function.equals(DocumentParts.PARSE)
        && !path.isEmpty()
        && text instanceof Column column
        && Openness.isExtra(column.name(), column.type());
  }

  private static Call applied(Call form, Expr field) {
    List<Expr> arguments = new ArrayList<>(form.arguments());
    arguments.set(0, field);
    return new Call(form.function(), List.copyOf(arguments), form.type());
  }

  /** The form of a field. */
  public Expr formOf(Expr field) {
    return form == null ? field : applied(form, field);
  }

  /** The same, from a document that has this one's source at a path. */
  public Extraction under(List<String> outer) {
    return new Extraction(Stream.concat(outer.stream(), path.stream()).toList(), form);
  }

  public Type type() {
    return form == null ? Type.Document.ANY : form.type();
  }

  /** Whether this is NULL in every record in which another extraction is not. */
  public boolean isExcludedBy(Extraction other) {
    return form != null
        && other.form != null
        && path.equals(other.path)
        && form.function().equals(DocumentScalars.UNFIT)
        && other.form.function().equals(DocumentScalars.FITTING)
        && form.arguments().equals(other.form.arguments());
  }

  /** Equal only for extractions that give the same values, in this process or another. */
  public String key() {
    Stream<String> steps = path.stream().map(JsonOutput::quoted);
    return Stream.concat(
            steps,
            Stream.of(
                form == null ? "any" : JsonOutput.quoted(form.function() + " " + form.arguments())))
        .collect(Collectors.joining("."));
  }

  /** Takes the value from records, on one thread. */
  public final class Reader {
    private final byte[] key =
        path.isEmpty() ? new byte[0] : path.getFirst().getBytes(StandardCharsets.UTF_8);
    private final boolean isDeep = path.size() > 1;
    private final boolean isText = form != null && form.function().equals(DocumentParts.TEXT);
    private final boolean isUnfit = form != null && form.function().equals(DocumentScalars.UNFIT);
    private final @Nullable DocumentScalars scalars =
        form != null && (isUnfit || form.function().equals(DocumentScalars.FITTING))
            ? DocumentScalars.of(form)
            : null;
    private final @Nullable Body body = form == null ? null : form.function().java().bodyFor(form);
    private final Object[] arguments =
        form == null
            ? new Object[0]
            : form.arguments().stream().map(each -> ((Expr.Constant) each).value()).toArray();
    private final RecentTexts recent = new RecentTexts();
    private boolean wasFound;

    public @Nullable Object read(JsonRecord record) {
      int member = path.isEmpty() ? -1 : record.find(key);
      if (member < 0) {
        return path.isEmpty() ? formed(record.json()) : null;
      } else if (isDeep) {
        return formed(descend(record.json(member)));
      }
      wasFound = true;
      if (record.isNull(member)) {
        return null;
      } else if (isText) {
        return recent.text(record, member);
      } else if (scalars != null
          && record.plainNumber(member) instanceof BigDecimal number
          && scalars.fit(number) instanceof Object value) {
        return isUnfit ? null : value;
      }
      return formed(record.json(member));
    }

    private @Nullable String descend(String outermost) {
      String part = outermost;
      for (int i = 1; i < path.size() && part != null; i++) {
        part = DocumentParts.member(part, path.get(i));
      }
      wasFound |= part != null;
      return DocumentParts.unlessNull(part);
    }

    private @Nullable Object formed(@Nullable String json) {
      if (json == null || body == null) {
        return json;
      }
      arguments[0] = json;
      return body.apply(arguments);
    }

    /** Whether any record so far had the field, if only as null. */
    public boolean wasFound() {
      return wasFound || path.isEmpty();
    }
  }
}
