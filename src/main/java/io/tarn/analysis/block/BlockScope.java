package io.tarn.analysis.block;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables that one place in block-structured code can see in PostgreSQL. A label qualifies
 * those of its block, and a name may go on to a field of a record. It never changes, so statements
 * keep theirs.
 *
 * @param label that of the innermost block or loop
 * @param depth how many blocks and loops lie around it
 */
public record BlockScope(
    @Nullable Entry latest, @Nullable String label, int depth, Procedural.Conflict conflict)
    implements NestedVariables<BlockScope> {
  /** What a declaration has made. A record with no declared type is a DYNAMIC slot. */
  record Declared(
      Variables.Variable variable, boolean notNull, long domain, @Nullable BoundCursor cursor) {
    static Declared plain(Variables.Variable variable) {
      return new Declared(variable, false, 0, null);
    }

    boolean mayHaveFields() {
      Type type =
          switch (variable) {
            case Slot slot -> slot.declared();
            case Inlined(Expr value) -> value.type();
          };
      return type == Type.Simple.DYNAMIC || type instanceof Type.Row;
    }
  }

  /** A cursor's declaration, with the scope of its query, which holds its parameters. */
  record BoundCursor(Procedural.Cursor declaration, BlockScope scope) {}

  record Entry(
      String name, @Nullable String label, int depth, Declared declared, @Nullable Entry earlier) {}

  /** A variable, and the fields that the rest of a name leads to. */
  record Found(String name, Declared declared, List<String> fields) {}

  /** The scope of a routine's parameters, which its name qualifies. */
  public static BlockScope of(@Nullable String routine, Procedural.Conflict conflict) {
    return new BlockScope(null, routine, 0, conflict);
  }

  @Override
  public BlockScope inner(@Nullable String innerLabel) {
    return new BlockScope(latest, innerLabel, depth + 1, conflict);
  }

  @Override
  public BlockScope with(String name, Variables.Variable variable) {
    return with(name, Declared.plain(variable));
  }

  BlockScope with(String name, Declared declared) {
    return new BlockScope(new Entry(name, label, depth, declared, latest), label, depth, conflict);
  }

  /** Whether the innermost block has this name already. */
  boolean declares(String name) {
    return Stream.iterate(latest, entry -> entry != null && entry.depth() == depth, Entry::earlier)
        .anyMatch(entry -> entry.name().equals(name));
  }

  @Nullable Found lookUp(List<String> parts) {
    String first = parts.getFirst();
    for (Entry entry = latest; entry != null; entry = entry.earlier()) {
      int used =
          entry.name().equals(first) && (parts.size() == 1 || entry.declared().mayHaveFields())
              ? 1
              : parts.size() > 1 && first.equals(entry.label()) && entry.name().equals(parts.get(1))
                  ? 2
                  : 0;
      if (used > 0) {
        return new Found(entry.name(), entry.declared(), parts.subList(used, parts.size()));
      }
    }
    return null;
  }

  Found require(Name name) {
    if (lookUp(name.parts()) instanceof Found found) {
      return found;
    }
    throw BlockError.UNKNOWN_VARIABLE.error(name).at(name.position());
  }

  @Override
  public Variables.@Nullable Variable find(String name) {
    return lookUp(List.of(name)) instanceof Found found ? found.declared().variable() : null;
  }

  @Override
  public @Nullable Expr meaning(Context context, Name name, @Nullable Expr column) {
    Found found = lookUp(name.parts());
    if (found == null
        || found.fields().size() > 1
        || (column != null && conflict == Procedural.Conflict.COLUMN)
        || (found.declared().variable() instanceof Slot slot && slot.holdsTable())) {
      return column;
    }
    Expr whole = read(context, found.declared().variable());
    if (column != null && !found.fields().isEmpty() && indexOf(whole, name.last()) < 0) {
      return column;
    } else if (column != null && conflict == Procedural.Conflict.ERROR) {
      throw BlockError.VARIABLE_OR_COLUMN
          .error(name)
          .withDetail("It could refer to either a PL/pgSQL variable or a table column.");
    }
    return found.fields().isEmpty()
        ? whole
        : Composites.field(whole, requireField(found.name(), whole, name.last()));
  }

  /** A record that has not been assigned is a bare NULL. */
  static Expr read(Context context, Variables.Variable variable) {
    return switch (variable) {
      case Inlined(Expr value) -> value;
      case Slot(_, int index, Type declared, _) -> {
        Type type =
            declared == Type.Simple.DYNAMIC
                ? context.observe(environment -> environment.typeOf(index))
                : declared;
        yield type == Type.Simple.DYNAMIC
            ? Expr.nullOf(Type.Simple.NULL)
            : new Expr.Variable(index, type);
      }
    };
  }

  static int requireField(String record, Expr whole, String field) {
    if (whole.type() == Type.Simple.NULL) {
      throw BlockError.UNASSIGNED_RECORD
          .error(record)
          .withDetail("The tuple structure of a not-yet-assigned record is indeterminate.");
    }
    int index = indexOf(whole, field);
    if (index < 0) {
      throw BlockError.UNKNOWN_FIELD.error(record, field);
    }
    return index;
  }

  private static int indexOf(Expr record, String field) {
    return record.type() instanceof Type.Row row
            && row.fields().stream().anyMatch(each -> each.name().equalsIgnoreCase(field))
        ? Composites.indexOf(row, field)
        : -1;
  }
}
