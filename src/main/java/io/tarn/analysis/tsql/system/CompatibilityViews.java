package io.tarn.analysis.tsql.system;

import com.google.common.base.Splitter;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL Server 2000's system tables, with the columns that Microsoft documents. */
final class CompatibilityViews {
  private static final int COMMENT_LENGTH = 4000;

  private record Comment(SystemObject object, int place, @Nullable String text) {}

  private CompatibilityViews() {}

  static void declare(SystemViews.Registry views) {
    views.add("sys.sysobjects", CompatibilityViews::objects);
    views.add("sys.syscolumns", CompatibilityViews::columns);
    views.add("sys.sysdatabases", CompatibilityViews::databases);
    views.add("sys.systypes", CompatibilityViews::types);
    views.add("sys.sysindexes", CompatibilityViews::indexes);
    views.add("sys.syscomments", CompatibilityViews::comments);
    views.add("sys.sysforeignkeys", CompatibilityViews::foreignKeys);
    views.add("sys.spt_values", ServerViews::numbers);
    views.add(
        "sys.sysusers",
        () ->
            SystemView.of(inventory ->
                    Stream.concat(
                            inventory.schemaNames().entrySet().stream(),
                            PrincipalViews.users(inventory)
                                .map(user -> Map.entry(user.number(), user.name())))
                        .distinct())
                .integer("uid", Map.Entry::getKey)
                .name("name", Map.Entry::getValue));
    views.add(
        "sys.sysmessages",
        () ->
            SystemView.of(inventory -> UserMessages.all(inventory.session()))
                .integer("error", UserMessages.Message::number)
                .tiny("severity", UserMessages.Message::severity)
                .small("dlevel", _ -> 0)
                .column("description", Type.Text.nvarchar(255), UserMessages.Message::text)
                .small("msglangid", _ -> 1033));
  }

  private static SystemView<SystemObject> objects() {
    return SystemView.of(Inventory::objects)
        .name("name", SystemObject::name)
        .integer("id", SystemObject::id)
        .code("xtype", 2, o -> o.kind().code())
        .integer("uid", SystemObject::schemaNumber)
        .small("info", _ -> 0)
        .zero("status base_schema_ver replinfo")
        .integer("parent_obj", SystemObject::parentId)
        .date("crdate", SystemObject::created)
        .small("ftcatid", _ -> 0)
        .zero("schema_ver stats_schema_ver")
        .code("type", 2, o -> o.constraint() instanceof Constraint.Index ? "K" : o.kind().code())
        .small("userstat", _ -> 0)
        .small("sysstat", CompatibilityViews::status)
        .small("indexdel", _ -> 0)
        .date("refdate", SystemObject::created)
        .zero("version deltrig instrig updtrig seltrig category")
        .small("cache", _ -> 0);
  }

  /** Old scripts find an object's kind by {@code sysstat & 0xf}. */
  private static int status(SystemObject object) {
    return switch (object.kind()) {
      case VIEW -> 2;
      case USER_TABLE -> 3;
      case SQL_STORED_PROCEDURE -> 4;
      case DEFAULT_CONSTRAINT -> 6;
      case SQL_TRIGGER -> 8;
      case PRIMARY_KEY_CONSTRAINT, UNIQUE_CONSTRAINT -> 9;
      case CHECK_CONSTRAINT -> 10;
      case FOREIGN_KEY_CONSTRAINT -> 11;
      default -> 0;
    };
  }

  private static SystemView<Shapes.Parameter> columns() {
    return SystemView.of(inventory ->
            Stream.concat(
                inventory
                    .objects()
                    .flatMap(o ->
                        Stream.concat(
                            o.columns().map(column -> new Shapes.Parameter(column, false, false)),
                            Shapes.parameters(o))),
                // Scripts count with these rows.
                ObjectViews.systemColumns(inventory)
                    .map(column -> new Shapes.Parameter(column, false, false))))
        .name("name", c -> c.column().name())
        .integer("id", c -> c.column().object().id())
        .tiny("xtype", c -> c.column().type().base().id())
        .integer("xusertype", c -> c.column().type().userId())
        .small("length", c -> c.column().type().length())
        .tiny("xprec", c -> c.column().type().precision())
        .tiny("xscale", c -> c.column().type().scale())
        .small("colid", c -> c.column().position())
        .integer("cdefault", c -> c.column().fallback().map(SystemObject::id).orElse(0L))
        .zero("domain")
        .small("number", c -> c.column().name().startsWith("@"))
        .small("colorder", c -> c.column().position())
        .small("colstat", c -> c.column().isIdentity() ? 1 : c.column().isComputed() ? 4 : 0)
        .tiny(
            "status",
            c ->
                (c.column().column().nullable() ? 0x08 : 0)
                    + (c.isOutput() ? 0x40 : 0)
                    + (c.column().isIdentity() ? 0x80 : 0))
        .small(
            "prec",
            c -> c.column().type().size() > Short.MAX_VALUE ? null : c.column().type().size())
        .integer("scale", c -> c.column().type().optionalScale())
        .integer("iscomputed", c -> c.column().isComputed())
        .integer("isoutparam", Shapes.Parameter::isOutput)
        .integer("isnullable", c -> c.column().column().nullable())
        .name("collation", c -> c.column().type().collation());
  }

  private static SystemView<Inventory> databases() {
    return SystemView.of(Inventory::all)
        .name("name", Inventory::name)
        .integer("dbid", Inventory::number)
        .column("sid", new Type.Binary(85, false), _ -> new byte[] {1})
        .small("mode", _ -> 0)
        .zero("status status2")
        .date("crdate", ServerViews::created)
        .zero("category")
        .tiny("cmptlevel", ServerViews::compatibility)
        .absent("filename", Type.Text.nvarchar(260));
  }

  private static SystemView<TypeFacts> types() {
    return SystemView.of(TypeFacts::all)
        .name("name", TypeFacts::name)
        .tiny("xtype", t -> t.base().id())
        .tiny("status", t -> !t.nullable())
        .integer("xusertype", TypeFacts::userId)
        .small("length", TypeFacts::length)
        .tiny("xprec", TypeFacts::precision)
        .tiny("xscale", TypeFacts::scale)
        .zero("tdefault domain")
        .integer("uid", t -> t.schema() instanceof Schema schema ? Inventory.number(schema) : 4)
        .bit("variable", t -> t.base().spelling().contains("var"))
        .bit("allownulls", TypeFacts::nullable)
        .small("prec", t -> t.size() > Short.MAX_VALUE ? null : t.size())
        .tiny("scale", TypeFacts::optionalScale)
        .name("collation", TypeFacts::collation);
  }

  private static SystemView<SystemIndex> indexes() {
    return SystemView.of(inventory -> inventory.objects().flatMap(SystemObject::indexes))
        .integer("id", i -> i.table().id())
        .integer(
            "status",
            i ->
                (i.isUnique() ? 2 : 0)
                    + (i.number() == 1 ? 16 : 0)
                    + (i.isStatistics() ? 64 : 0)
                    + (i.is(Constraint.Index.Kind.PRIMARY_KEY) ? 2048 : 0)
                    + (i.is(Constraint.Index.Kind.UNIQUE_CONSTRAINT) ? 4096 : 0))
        .small("indid", SystemIndex::number)
        .small("keycnt", i -> i.parts().filter(part -> part.keyPlace() > 0).count())
        .small("groupid", _ -> 1)
        .column("rowcnt", Type.Int.INT64, SystemIndex::rows)
        .name("name", SystemIndex::name)
        .integer("rows", i -> Math.min(i.rows(), Integer.MAX_VALUE));
  }

  private static SystemView<Comment> comments() {
    return SystemView.of(inventory ->
            inventory
                .objects()
                .filter(o ->
                    o.code() != null
                        || o.kind() == ObjectKind.CHECK_CONSTRAINT
                        || o.kind() == ObjectKind.DEFAULT_CONSTRAINT)
                .flatMap(CompatibilityViews::pieces))
        .integer("id", c -> c.object().id())
        .small("number", c -> c.object().kind() == ObjectKind.SQL_STORED_PROCEDURE)
        .small("colid", Comment::place)
        .small("status language", _ -> 0)
        .bit("encrypted", c -> c.text() == null)
        .off("compressed")
        .column("text", SystemView.LONG_TEXT, Comment::text);
  }

  private static Stream<Comment> pieces(SystemObject object) {
    if (!(object.definition() instanceof String text)) {
      return Stream.of(new Comment(object, 1, null));
    }
    List<String> pieces = Splitter.fixedLength(COMMENT_LENGTH).splitToList(text);
    return IntStream.range(0, pieces.size())
        .mapToObj(i -> new Comment(object, i + 1, pieces.get(i)));
  }

  private static SystemView<ConstraintViews.Link> foreignKeys() {
    return SystemView.<ConstraintViews.Link>of(ConstraintViews::links)
        .integer("constid", link -> link.key().id())
        .integer("fkeyid", link -> link.key().parentId())
        .integer("rkeyid", link -> link.to().object().id())
        .small("fkey", link -> link.from().position())
        .small("rkey", link -> link.to().position())
        .small("keyno", ConstraintViews.Link::place);
  }
}
