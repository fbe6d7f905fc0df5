package io.tarn.runtime.materialized;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan or an expression without the ids of its columns, so that two bindings of one query are
 * equal. It walks the records' components, so it leaves out no part of any node.
 */
record Likeness(List<Object> tokens) {
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return type.getRecordComponents();
        }
      };

  static Likeness of(Plan plan) {
    return of(plan, List.of());
  }

  /** The known columns keep their identities. */
  static Likeness of(Object node, Collection<Column> known) {
    Walk walk = new Walk();
    known.forEach(column -> walk.number(column.id()));
    walk.add(node);
    return new Likeness(walk.tokens);
  }

  /** A digest that is the same in any process. Functions count by their names. */
  String digest(String more) {
    Hasher hasher = Hashing.sha256().newHasher().putUnencodedChars(more);
    for (Object token : tokens) {
      String text =
          switch (token) {
            case Expr.Constant(Object value, Type type) ->
                type + (value == null ? "" : "=" + ValueText.of(value, type));
            case TableFunction function -> function.name();
            default -> token.toString();
          };
      hasher.putInt(text.length()).putUnencodedChars(text);
    }
    return hasher.hash().toString();
  }

  private static final class Walk {
    private final List<Object> tokens = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();

    private int number(Object id) {
      return numbers.computeIfAbsent(id, _ -> numbers.size());
    }

    private void all(@Nullable Object... parts) {
      for (Object part : parts) {
        add(part);
      }
    }

    private void add(@Nullable Object node) {
      switch (node) {
        case null -> tokens.add(Optional.empty());
        case Column column -> all("column", number(column.id()), column.type());
        case Type _, Expr.Constant _, TableFunction _ -> tokens.add(node);
        case Table table ->
            all("table", table.id(), table.columns().stream().map(TableColumn::id).toList());
        case DataSource source -> all("source", source.id(), source.location(), source.endpoint());
        case CatalogObject object -> all("object", object.id());
        case FileSet files ->
            all("files", files.source(), files.paths(), files.table() != null, files.chosen());
        case FileColumn read ->
            all(
                read.column(),
                read.column().name(),
                read.path(),
                read.ordinal(),
                read.strict(),
                conversion(read, Type.STRING),
                conversion(read, Type.Simple.DOUBLE));
        case Plan.Shared shared -> shared(shared);
        case Plan.PreviousRows(long id, var columns) -> all("previous", number(id), columns);
        case Plan.Recursive plan ->
            all(
                "recursive",
                number(plan.id()),
                plan.columns(),
                plan.anchor(),
                plan.step(),
                plan.distinct(),
                plan.uncompared());
        case Set<?> members -> add(members.stream().map(String::valueOf).sorted().toList());
        case List<?> items -> {
          tokens.add(items.size());
          items.forEach(this::add);
        }
        case Record record -> components(record);
        default -> tokens.add(node);
      }
    }

    /** One input may stand in very many places. */
    private void shared(Plan.Shared shared) {
      boolean isNew = !numbers.containsKey(shared.key());
      all("shared", number(shared.key()), isNew ? shared.input() : shared.columns());
    }

    /**
     * How a file's values are converted is code, which shows its dialect and settings in what it
     * writes.
     */
    private static @Nullable Object conversion(FileColumn read, Type stored) {
      try {
        return read.fit().convert(Column.fresh("", stored), _ -> Expr.nullOf(read.column().type()));
      } catch (SqlException e) {
        return e.getMessage();
      }
    }

    private void components(Record record) {
      tokens.add(record.getClass());
      try {
        for (RecordComponent component : COMPONENTS.get(record.getClass())) {
          add(component.getAccessor().invoke(record));
        }
      } catch (ReflectiveOperationException _) {
        // A record that is not public is a value of its own.
        tokens.add(record);
      }
    }
  }
}
