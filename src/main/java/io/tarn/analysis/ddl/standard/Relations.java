package io.tarn.analysis.ddl.standard;

import com.google.common.base.Utf8;
import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.Names;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds and names what PostgreSQL calls relations. An index is one, though Tarn keeps it in its
 * table.
 */
public final class Relations {
  private static final int LONGEST_NAME = 63;

  private final Context context;
  private final Catalog catalog;

  /** An index or a key, with its table. */
  public record TableIndex(Table table, Constraint.Index index) {}

  public Relations(Context context) {
    this.context = context;
    this.catalog = Defining.catalog(context);
  }

  static PostgresDdl.@Nullable Kind kindOf(@Nullable CatalogObject object) {
    return switch (object) {
      case Table table ->
          table.facet(Facet.Materialized.class) == null
              ? PostgresDdl.Kind.TABLE
              : PostgresDdl.Kind.MATERIALIZED_VIEW;
      case View _ -> PostgresDdl.Kind.VIEW;
      case Sequence _ -> PostgresDdl.Kind.SEQUENCE;
      case ExternalTable _ -> PostgresDdl.Kind.EXTERNAL_TABLE;
      case Schema _ -> PostgresDdl.Kind.SCHEMA;
      case null, default -> null;
    };
  }

  static String word(PostgresDdl.Kind kind) {
    return kind.words().toLowerCase(Locale.ROOT);
  }

  static SqlException notA(PostgresDdl.Kind kind, String name) {
    boolean vowel = kind == PostgresDdl.Kind.INDEX || kind == PostgresDdl.Kind.EXTERNAL_TABLE;
    return RelationError.OF_OTHER_KIND.error(name, (vowel ? "an " : "a ") + word(kind));
  }

  /**
   * The error for a name that stands for nothing, which may be because its schema does not exist.
   */
  SqlException missing(String kind, Name name) {
    List<String> qualifier = name.qualifier();
    return !qualifier.isEmpty()
            && !Names.isInTemporarySchema(name)
            && context.names().searchPath(name).isEmpty()
        ? RelationError.NO_SUCH_SCHEMA.error(qualifier.getLast())
        : (kind.equals("index") ? RelationError.NO_SUCH_MEMBER : RelationError.NO_SUCH_RELATION)
            .error(kind, kind.equals("relation") ? name : name.last());
  }

  public CatalogObject require(Name name) {
    if (context.names().object(name) instanceof CatalogObject found) {
      return found;
    }
    throw missing("relation", name)
        .withHint(context.names().suggest(name, _ -> true))
        .at(name.position());
  }

  /** A table or a materialized view. */
  Table stored(Name name) {
    if (index(name) == null && require(name) instanceof Table table) {
      return table;
    }
    throw notA(PostgresDdl.Kind.TABLE, name.last());
  }

  Table table(Name name) {
    Table table = stored(name);
    if (kindOf(table) != PostgresDdl.Kind.TABLE) {
      throw notA(PostgresDdl.Kind.TABLE, name.last());
    }
    return table;
  }

  public static TableColumn column(Table table, String name) {
    return table
        .column(name)
        .orElseThrow(() ->
            RelationError.NO_SUCH_COLUMN.error(name, " of relation \"" + table.name() + "\""));
  }

  /** A key, a check or a foreign key. */
  static Optional<Constraint> constraint(Table table, String name) {
    return table.constraints().stream()
        .filter(each ->
            !(each instanceof Constraint.Default)
                && Placement.isObject(each)
                && each.name().equalsIgnoreCase(name))
        .findFirst();
  }

  static SqlException noConstraint(Table table, String name) {
    return RelationError.NO_SUCH_CONSTRAINT.error(name, "of relation", table.name());
  }

  /** Null if there is none, or if another relation has the name. */
  public @Nullable TableIndex index(Name name) {
    if (context.names().object(name) != null) {
      return null;
    }
    boolean temporary = name.qualifier().isEmpty() || Names.isInTemporarySchema(name);
    return Stream.concat(
            temporary ? Stream.of(Placement.CONNECTION_SCOPE) : Stream.empty(),
            context.names().searchPath(name).stream().map(Schema::id))
        .flatMap(this::indexesIn)
        .filter(each -> each.index().name().equalsIgnoreCase(name.last()))
        .findFirst()
        .orElse(null);
  }

  Stream<Table> tablesIn(long schema) {
    return catalog.children(schema, Namespace.OBJECT).stream()
        .filter(Table.class::isInstance)
        .map(Table.class::cast);
  }

  private Stream<TableIndex> indexesIn(long schema) {
    return tablesIn(schema)
        .flatMap(table ->
            table.constraints(Constraint.Index.class).stream()
                .map(index -> new TableIndex(table, index)));
  }

  /** Whether a relation of a schema has exactly this name. */
  boolean isTaken(long schema, String name) {
    return hasObject(schema, name)
        || indexesIn(schema).anyMatch(each -> each.index().name().equals(name));
  }

  /** The same for a table's schema, leaving out that table's own indexes. */
  boolean isTakenBesides(Table table, String name) {
    return hasObject(table.parent(), name)
        || indexesIn(table.parent())
            .anyMatch(each -> each.table().id() != table.id() && each.index().name().equals(name));
  }

  private boolean hasObject(long schema, String name) {
    return catalog.find(schema, Namespace.OBJECT, name) instanceof CatalogObject found
        && found.name().equals(name);
  }

  /** The schema, or the connection's scope, in which a relation of this name is created. */
  public long placeFor(Name name, boolean temporary) {
    if (temporary && !name.qualifier().isEmpty() && !Names.isInTemporarySchema(name)) {
      context.names().schemaFor(name);
      throw RelationError.INVALID_TABLE_DEFINITION
          .error("cannot create temporary relation in non-temporary schema")
          .at(name.position());
    }
    return temporary || Names.isInTemporarySchema(name)
        ? Placement.CONNECTION_SCOPE
        : context.names().schemaFor(name).id();
  }

  /**
   * What a statement does instead of creating a relation whose name is taken; null if it is free.
   */
  public @Nullable Command ifTaken(long place, String name, boolean ifNotExists) {
    CatalogObject like = ifNotExists ? catalog.find(place, Namespace.OBJECT, name) : null;
    if (like != null) {
      LetterCase.requireExact(context, name, like.name());
    }
    return like != null || hasObject(place, name)
        ? PostgresDefinitions.skipOrFail(ifNotExists, RelationError.RELATION_TAKEN.error(name, ""))
        : null;
  }

  /** The identity of a new relation, whose name must be free. */
  public Identity fresh(long place, String name) {
    ifTaken(place, name, false);
    return place < 0
        ? context.uncached().temporaryIdentity(place, name)
        : Identity.of(context.uncached().newObjectId(false), place, name);
  }

  /**
   * PostgreSQL's way to make up a name: the longer parts are cut to fit, and a number makes it
   * unique.
   */
  static String madeUp(String table, String columns, String suffix, Predicate<String> isTaken) {
    for (int number = 0; ; number++) {
      String end = "_" + suffix + (number == 0 ? "" : number);
      String first = table;
      String second = columns;
      while (Utf8.encodedLength(first + second + end) + (second.isEmpty() ? 0 : 1) > LONGEST_NAME) {
        if (Utf8.encodedLength(first) > Utf8.encodedLength(second)) {
          first = withoutLast(first);
        } else {
          second = withoutLast(second);
        }
      }
      String name = first + (second.isEmpty() ? "" : "_" + second) + end;
      if (!isTaken.test(name)) {
        return name;
      }
    }
  }

  static String fitted(String start, String end) {
    String cut = start;
    while (!cut.isEmpty() && Utf8.encodedLength(cut + end) > LONGEST_NAME) {
      cut = withoutLast(cut);
    }
    return cut + end;
  }

  private static String withoutLast(String text) {
    return text.substring(0, text.offsetByCodePoints(text.length(), -1));
  }

  /** A relation's name as SQL would have it, with its schema unless the search path finds it. */
  List<String> shortestName(long place, String name) {
    if (!(catalog.byId(place) instanceof Schema schema)) {
      return List.of(name);
    }
    Name bare = Name.of(name, new Source("name", name).at(0));
    CatalogObject found = context.names().find(bare, Namespace.OBJECT);
    boolean visible =
        found == null ? context.names().searchPath(bare).contains(schema) : found.parent() == place;
    return visible ? List.of(name) : List.of(nameOf(schema), name);
  }

  public static String nameOf(Schema schema) {
    return schema.name().equals(Schema.DEFAULT) ? "public" : schema.name();
  }

  static String quoted(List<String> parts) {
    return parts.stream().map(Quoting::identifier).collect(Collectors.joining("."));
  }

  /** An object as messages name it: {@code table sales.orders}. */
  String describe(CatalogObject object) {
    if (object instanceof Schema schema) {
      return "schema " + nameOf(schema);
    }
    if (object instanceof Routine routine && routine.header() != null) {
      return "function " + Namesakes.title(routine);
    } else if (object instanceof Trigger trigger
        && context.names().byId(trigger.table()) instanceof CatalogObject table) {
      return "trigger " + trigger.name() + " on " + describe(table);
    }
    String kind =
        kindOf(object) instanceof PostgresDdl.Kind known
            ? word(known)
            : object instanceof Routine ? "function" : "type";
    return kind + " " + quoted(shortestName(object.parent(), object.name()));
  }
}
