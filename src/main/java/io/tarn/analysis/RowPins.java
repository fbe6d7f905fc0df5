package io.tarn.analysis;

import com.google.common.collect.Iterables;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view may take apart rows that come from no table, such as a function's. It goes on seeing the
 * fields that their type had when the view was created.
 */
public final class RowPins {
  private RowPins() {}

  /** A row that is about to be taken apart, with the fields that the code being bound knows. */
  public static Expr known(Context context, Expr value) {
    if (!(value.type() instanceof Type.Row type && type.name() instanceof Type.Named name)) {
      return value;
    }
    if (context.depth() == 0) {
      context.openedRows().add(name.id());
    }
    if (!(pinOf(context.code(), name.id()) instanceof Code.Pin pin
        && context.names().byId(name.id()) instanceof CatalogObject owner)) {
      return value;
    }
    List<Code.PinnedColumn> present = fieldsOf(owner);
    if (present.equals(pin.columns())) {
      return value;
    }
    List<Type.Field> fields = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (Code.PinnedColumn field : pin.columns()) {
      // A composite type's attributes have no ids.
      int place =
          Iterables.indexOf(
              present,
              now -> owner instanceof UserType ? now.equals(field) : now.id() == field.id());
      if (place >= 0) {
        values.add(Composites.field(value, place));
        fields.add(new Type.Field(field.name(), values.getLast().type()));
      }
    }
    return Composites.row(new Type.Row(fields, name), values);
  }

  /** Whether a view takes a table's rows apart, and has a star or the name of this column. */
  public static boolean mayRead(CatalogObject view, Table table, TableColumn column) {
    return Pins.codeOf(view)
        .anyMatch(code ->
            pinOf(code, table.id()) instanceof Code.Pin pin
                && pin.columns().stream()
                    .anyMatch(field ->
                        field.id() == column.id()
                            && mentions(Definitions.of(view, code), field.name())));
  }

  /** The pins for the query that has just been bound. */
  static List<Code.Pin> of(Context context) {
    return context.openedRows().stream()
        .map(id -> context.names().byId(id))
        .filter(Objects::nonNull)
        .map(owner -> new Code.Pin(List.of(), owner.id(), fieldsOf(owner)))
        .toList();
  }

  private static boolean mentions(Object tree, String name) {
    return Nodes.within(tree, Object.class).stream()
        .anyMatch(node ->
            switch (node) {
              case SelectItem.Star _, Expression.AllFields _ -> true;
              case Expression.Reference reference -> reference.name().last().equalsIgnoreCase(name);
              case Expression.FieldOf field -> field.name().equalsIgnoreCase(name);
              default -> false;
            });
  }

  private static Code.@Nullable Pin pinOf(@Nullable Code code, long type) {
    return code == null
        ? null
        : code.pins().stream()
            .filter(pin -> pin.written().isEmpty() && pin.object() == type)
            .findFirst()
            .orElse(null);
  }

  private static List<Code.PinnedColumn> fieldsOf(CatalogObject owner) {
    return owner instanceof UserType user && user.type() instanceof Type.Row row
        ? row.fields().stream().map(field -> new Code.PinnedColumn(0, field.name())).toList()
        : Pins.columnsOf(owner);
  }
}
