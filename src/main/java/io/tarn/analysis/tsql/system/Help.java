package io.tarn.analysis.tsql.system;

import com.google.common.base.Splitter;
import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ProcedureError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The procedures that describe an object to a person. */
final class Help {
  private static final int LONGEST_LINE = 255;

  private Help() {}

  /** sp_helptext gives a row for each line, with its line break. */
  static Command text(ProcedureCall call) {
    SystemObject object = call.object("objname");
    String text =
        call.text("columnname") instanceof String name
            ? object
                .column(name)
                .map(column -> column.column().computed())
                .map(ExpressionText::of)
                .orElse(null)
            : object.definition();
    if (object.has("encryption")) {
      return new Command.Print(
          Expr.string("The text for object '" + call.required("objname") + "' is encrypted."));
    }
    if (text == null) {
      throw ProcedureError.NO_TEXT.error(call.required("objname"));
    }
    return call.result(
        SystemView.of(_ ->
                Pattern.compile("(?<=\n)")
                    .splitAsStream(text)
                    .flatMap(Splitter.fixedLength(LONGEST_LINE)::splitToStream))
            .column("Text", Type.Text.nvarchar(LONGEST_LINE), line -> line));
  }

  static Command object(ProcedureCall call) {
    if (call.text("objname") == null) {
      return call.result(
          SystemView.of(Inventory::objects)
              .name("Name", SystemObject::name)
              .name("Owner", SystemObject::schema)
              .name("Object_type", Help::kind));
    }
    SystemObject object = call.object("objname");
    List<SystemView<?>> results = new ArrayList<>();
    results.add(
        SystemView.of(_ -> Stream.of(object))
            .name("Name", SystemObject::name)
            .name("Owner", SystemObject::schema)
            .name("Type", Help::kind)
            .date("Created_datetime", SystemObject::created));
    if (object.columns().findAny().isPresent()) {
      results.addAll(List.of(columns(object), identity(object)));
    }
    if (Shapes.parameters(object).findAny().isPresent()) {
      results.add(parameters(object));
    }
    if (object.indexes().anyMatch(index -> index.index() != null)) {
      results.add(indexes(object));
    }
    if (members(object).findAny().isPresent()) {
      results.add(constraints(object));
    }
    return new DefinitionCommand.Each(
        results.stream().map(view -> Deferred.of(call.result(view))).toList());
  }

  /** The size is that of the table's committed data files. */
  static Command space(ProcedureCall call) {
    if (call.text("objname") == null || !(call.object("objname").owner() instanceof Table table)) {
      throw GeneralError.UNSUPPORTED.error("sp_spaceused of anything but a table");
    }
    long bytes =
        table.kind() == Table.Kind.STORED
            ? call.session().facts().files(table).stream()
                .mapToLong(TableFacts.DataFile::bytes)
                .sum()
            : 0;
    return call.result(
        SystemView.of(_ -> Stream.of(table))
            .name("name", Table::name)
            .code("rows", 20, _ -> Long.toString(call.session().rowsIn(table)))
            .varchar("reserved data", 18, _ -> Math.ceilDiv(bytes, 1024) + " KB")
            .varchar("index_size unused", 18, _ -> "0 KB"));
  }

  static SystemView<SystemIndex> indexes(SystemObject table) {
    return SystemView.of(_ ->
            table
                .indexes()
                .filter(index -> index.name() != null && !index.isStatistics())
                .sorted(
                    Comparator.comparing(
                        index -> String.valueOf(index.name()), String.CASE_INSENSITIVE_ORDER)))
        .name("index_name", SystemIndex::name)
        .varchar(
            "index_description",
            210,
            i ->
                i.typeDescription().toLowerCase(Locale.ROOT).replace(" ", ", ")
                    + (i.isUnique() ? ", unique" : "")
                    + (i.is(Constraint.Index.Kind.PRIMARY_KEY)
                        ? ", primary key"
                        : i.is(Constraint.Index.Kind.UNIQUE_CONSTRAINT) ? ", unique key" : "")
                    + " located on PRIMARY")
        .column(
            "index_keys",
            Type.Text.nvarchar(2126),
            i ->
                i.parts()
                    .filter(part -> part.keyPlace() > 0)
                    .map(part -> part.column().name() + (part.descending() ? "(-)" : ""))
                    .collect(Collectors.joining(", ")));
  }

  private static String kind(SystemObject object) {
    return object
        .kind()
        .name()
        .replace("SQL_", "")
        .replace("_VALUED", "")
        .replace("INLINE_TABLE", "INLINE")
        .replace("_CONSTRAINT", " cns")
        .replace('_', ' ')
        .toLowerCase(Locale.ROOT);
  }

  private static SystemView<SystemColumn> columns(SystemObject object) {
    return SystemView.of(_ -> object.columns())
        .name("Column_name", SystemColumn::name)
        .name("Type", c -> c.type().name())
        .varchar("Computed", 35, c -> c.isComputed() ? "yes" : "no")
        .integer("Length", c -> c.type().length())
        .code(
            "Prec",
            5,
            c -> c.type().base().isNumber() ? Integer.toString(c.type().precision()) : "")
        .code("Scale", 5, c -> c.type().base().isNumber() ? Integer.toString(c.type().scale()) : "")
        .varchar("Nullable", 35, c -> c.column().nullable() ? "yes" : "no")
        .varchar("TrimTrailingBlanks", 35, c -> isPadded(c) ? "no" : "(n/a)")
        .varchar(
            "FixedLenNullInSource",
            35,
            c -> !isPadded(c) ? "(n/a)" : c.column().nullable() ? "yes" : "no")
        .name("Collation", c -> c.type().collation());
  }

  private static boolean isPadded(SystemColumn column) {
    return ObjectProperties.of(column.type(), "usesansitrim") != null;
  }

  private static SystemView<Optional<TableColumn>> identity(SystemObject object) {
    return SystemView.of(_ ->
            Stream.of(
                object
                    .columns()
                    .filter(SystemColumn::isIdentity)
                    .map(SystemColumn::column)
                    .findFirst()))
        .name("Identity", c -> c.map(TableColumn::name).orElse("No identity column defined."))
        .column(
            "Seed",
            new Type.Decimal(38, 0),
            c -> c.map(TableColumn::identity).map(Counter::start).orElse(null))
        .column(
            "Increment",
            new Type.Decimal(38, 0),
            c -> c.map(TableColumn::identity).map(Counter::step).orElse(null))
        .integer("Not_For_Replication", c -> c.map(_ -> 0).orElse(null));
  }

  private static SystemView<SystemColumn> parameters(SystemObject object) {
    return SystemView.of(_ -> Shapes.parameters(object).map(Shapes.Parameter::column))
        .name("Parameter_name", SystemColumn::name)
        .name("Type", p -> p.type().name())
        .small("Length", p -> p.type().length())
        .integer("Prec", p -> p.type().size())
        .integer("Scale", p -> p.type().optionalScale())
        .integer("Param_order", SystemColumn::position)
        .name("Collation", p -> p.type().collation());
  }

  private static Stream<SystemObject> members(SystemObject object) {
    return object.constraint() == null
        ? SystemObject.withMembers(object.inventory(), object.owner()).skip(1)
        : Stream.empty();
  }

  private static SystemView<SystemObject> constraints(SystemObject table) {
    return SystemView.of(_ ->
            members(table)
                .sorted(Comparator.comparing(SystemObject::name, String.CASE_INSENSITIVE_ORDER)))
        .column(
            "constraint_type",
            Type.Text.nvarchar(256),
            c -> c.kind().name().replace("_CONSTRAINT", "").replace('_', ' '))
        .name("constraint_name", SystemObject::name)
        .column(
            "constraint_keys",
            Type.Text.nvarchar(2126),
            c ->
                Objects.requireNonNullElseGet(
                    c.definition(),
                    () ->
                        ConstraintViews.columnsOf(c).stream()
                            .map(SystemColumn::name)
                            .collect(Collectors.joining(", "))));
  }
}
