package io.tarn.analysis.ddl.standard;

import com.google.common.base.Utf8;
import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.Names;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.query.Domains;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.TypeCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Creates, changes and drops enums, composite types and domains. */
final class NamedTypes {
  private static final int LONGEST_LABEL = 63;

  private final Context context;
  private final UserType type;

  /** The domain is 0 if it was declared with another kind of type. */
  private record Attribute(String name, Type type, long domain) {}

  private NamedTypes(Context context, UserType type) {
    this.context = context;
    this.type = type;
  }

  static Command bind(Context context, PostgresDdl.OnType statement) {
    TypeShape shape =
        switch (statement.commands().getFirst()) {
          case TypeCommand.CreateEnum(List<String> labels) -> labels(labels);
          case TypeCommand.CreateComposite(var attributes) ->
              composite(attributes.stream().map(each -> field(context, each)).toList());
          case TypeCommand.CreateDomain(var elements) ->
              DomainChanges.base(context, (TableElement.Column) elements.getFirst());
          default -> null;
        };
    if (shape != null) {
      return create(context, statement, shape);
    }
    long id = require(context, statement.name(), statement.domain()).id();
    return new Command.Steps(
        statement.commands().stream()
            .map(command ->
                context.defer(later ->
                    new NamedTypes(
                            later,
                            (UserType) Objects.requireNonNull(Defining.catalog(later).byId(id)))
                        .apply(command)))
            .toList());
  }

  static Command drop(Context context, PostgresDdl.DropTypes statement) {
    Removal removal = new Removal(context);
    List<Command> steps = new ArrayList<>();
    for (Name name : statement.names()) {
      if (!(context.names().find(name, Namespace.TYPE) instanceof CatalogObject found)
          || (statement.ifExists() && LetterCase.findsAnother(context, name, found.name()))) {
        steps.add(PostgresDefinitions.skipOrFail(statement.ifExists(), missing(name)));
      } else {
        removal.add(require(context, name, statement.domain()));
      }
    }
    steps.add(removal.command(statement.cascade()));
    return Defining.together(steps);
  }

  private static Command create(Context context, PostgresDdl.OnType statement, TypeShape shape) {
    Name name = statement.name();
    if (Names.isInTemporarySchema(name)) {
      throw GeneralError.UNSUPPORTED.error("temporary types");
    }
    long schema = context.names().schemaFor(name).id();
    requireFree(context, schema, name.last());
    Identity identity = Identity.of(context.uncached().newObjectId(false), schema, name.last());
    UserType type =
        new UserType(identity, false, new Code(Dialect.POSTGRES, statement.text()), shape);
    return Command.Define.put(
        statement.commands().getFirst() instanceof TypeCommand.CreateDomain(var elements)
            ? DomainChanges.withElements(context, type, elements)
            : type);
  }

  /** A table or a view has a type of its own name. */
  private static void requireFree(Context context, long schema, String name) {
    CatalogObject relation = context.names().find(schema, Namespace.OBJECT, name);
    if (context.names().find(schema, Namespace.TYPE, name) != null
        || relation instanceof Table
        || relation instanceof View) {
      throw RelationError.MEMBER_TAKEN.error("type \"" + name + "\"");
    }
  }

  private static SqlException missing(Name name) {
    return RelationError.NO_SUCH_MEMBER.error("type", name).at(name.position());
  }

  private static UserType require(Context context, Name name, boolean domain) {
    if (!(context.names().find(name, Namespace.TYPE) instanceof UserType type)) {
      throw missing(name);
    }
    if (domain && !(type.shape() instanceof TypeShape.Domain)) {
      throw RelationError.OF_OTHER_KIND.error(name.last(), "a domain");
    }
    return type;
  }

  private Command apply(TypeCommand command) {
    return switch (command) {
      case TypeCommand.Comment(String text) -> Upkeep.noting(type, Notes.COMMENT, text);
      case TypeCommand.Move(Alteration.Rename(String name)) -> move(type.parent(), name);
      case TypeCommand.Move(Alteration.SetSchema(String schema)) ->
          move(Containers.requireSchema(context, schema).id(), type.name());
      case TypeCommand.Move(Alteration other) -> ObjectChanges.apply(context, type, other, false);
      case TypeCommand.AddLabel add -> add(add);
      case TypeCommand.RenameLabel(String label, String newLabel) -> rename(label, newLabel);
      case TypeCommand.AddAttribute(var attribute) ->
          reshape(fields -> fields.add(field(context, attribute)));
      case TypeCommand.RetypeAttribute(var attribute) ->
          reshape(fields -> fields.set(placeOf(attribute.name()), field(context, attribute)));
      case TypeCommand.RenameAttribute rename -> rename(rename);
      default -> new DomainChanges(context, type).apply(command);
    };
  }

  private Command move(long schema, String name) {
    if (schema != type.parent() || !name.equals(type.name())) {
      requireFree(context, schema, name);
    }
    return new TypeUsers(context)
        .redefine((UserType) Moves.withIdentity(type, type.identity().moved(schema, name)));
  }

  private static TypeShape labels(List<String> labels) {
    Set<String> seen = new HashSet<>();
    for (String label : labels) {
      if (Utf8.encodedLength(label) > LONGEST_LABEL) {
        throw ValueError.BAD_LABEL
            .error(label)
            .withDetail("Labels must be " + LONGEST_LABEL + " bytes or less.");
      }
      if (!seen.add(label)) {
        throw taken(label);
      }
    }
    return new TypeShape.Labels(List.copyOf(labels));
  }

  private static SqlException taken(String label) {
    return RelationError.MEMBER_TAKEN.error("enum label \"" + label + "\"");
  }

  private List<String> labels() {
    if (!(type.shape() instanceof TypeShape.Labels(List<String> labels))) {
      throw RelationError.WRONG_OBJECT_TYPE.error(type.name() + " is not an enum");
    }
    return new ArrayList<>(labels);
  }

  private int placeOfLabel(String label) {
    if (!labels().contains(label)) {
      throw RelationError.INVALID_SETTING.error("\"" + label + "\" is not an existing enum label");
    }
    return labels().indexOf(label);
  }

  private Command add(TypeCommand.AddLabel add) {
    List<String> labels = labels();
    if (labels.contains(add.label())) {
      return PostgresDefinitions.skipOrFail(add.ifNotExists(), taken(add.label()));
    }
    labels.add(
        add.neighbour() == null
            ? labels.size()
            : placeOfLabel(add.neighbour()) + (add.before() ? 0 : 1),
        add.label());
    return new TypeUsers(context).redefine(type.with(labels(labels)));
  }

  private Command rename(String label, String newLabel) {
    List<String> labels = labels();
    labels.set(placeOfLabel(label), newLabel);
    return new TypeUsers(context).relabel(type.with(labels(labels)), label, newLabel);
  }

  private static Attribute field(Context context, TableElement.Column attribute) {
    TableColumn column = Elements.declared(context, 0, attribute);
    if (Domains.isConstrained(context, column.aliasType())) {
      throw GeneralError.UNSUPPORTED.error("an attribute of a domain that has constraints");
    }
    return new Attribute(column.name(), column.type(), Domains.named(context, attribute.type()));
  }

  private static TypeShape composite(List<Attribute> fields) {
    Set<String> seen = new HashSet<>();
    for (Attribute field : fields) {
      if (!seen.add(field.name())) {
        throw RelationError.COLUMN_REPEATED.error(field.name());
      }
    }
    return new TypeShape.Composite(
        fields.stream().map(field -> new Type.Field(field.name(), field.type())).toList(),
        fields.stream()
            .filter(field -> field.domain() != 0)
            .collect(Collectors.toUnmodifiableMap(Attribute::name, Attribute::domain)));
  }

  private List<Attribute> fields() {
    if (!(type.shape() instanceof TypeShape.Composite(List<Type.Field> fields, var domains))) {
      throw RelationError.OF_OTHER_KIND.error(type.name(), "a composite type");
    }
    return fields.stream()
        .map(field ->
            new Attribute(field.name(), field.type(), domains.getOrDefault(field.name(), 0L)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private int placeOf(String attribute) {
    int place = fields().stream().map(Attribute::name).toList().indexOf(attribute);
    if (place < 0) {
      throw noAttribute(attribute);
    }
    return place;
  }

  private SqlException noAttribute(String attribute) {
    return RelationError.NO_SUCH_COLUMN.error(attribute, " of relation \"" + type.name() + "\"");
  }

  private Command rename(TypeCommand.RenameAttribute rename) {
    List<Attribute> fields = fields();
    if (fields.stream().noneMatch(field -> field.name().equals(rename.attribute()))) {
      return PostgresDefinitions.skipOrFail(rename.ifExists(), noAttribute(rename.attribute()));
    }
    int place = placeOf(rename.attribute());
    if (rename.newName() == null) {
      return reshape(remaining -> remaining.remove(place));
    }
    Attribute old = fields.get(place);
    fields.set(place, new Attribute(rename.newName(), old.type(), old.domain()));
    return new TypeUsers(context).redefine(type.with(composite(fields)));
  }

  /** Files hold the old fields, so no table may have the type. */
  private Command reshape(Consumer<List<Attribute>> change) {
    List<Attribute> fields = fields();
    change.accept(fields);
    if (fields.stream().anyMatch(field -> UserType.isUsedBy(type.id(), field.type()))) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "composite type " + type.name() + " cannot be made a member of itself");
    }
    TypeUsers users = new TypeUsers(context);
    if (!users.tablesWith(type).isEmpty()) {
      throw GeneralError.UNSUPPORTED.error(
          "a change to the attributes of a type that a table's column has");
    }
    return users.redefine(type.with(composite(fields)));
  }
}
