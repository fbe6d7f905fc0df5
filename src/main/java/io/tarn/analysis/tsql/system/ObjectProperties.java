package io.tarn.analysis.tsql.system;

import com.google.common.base.Strings;
import io.tarn.analysis.ddl.ForeignKeyDefinitions;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.ir.access.Grants;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Name;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What OBJECTPROPERTY and its kin answer. A property that does not apply to its subject is NULL.
 */
final class ObjectProperties {
  private static final Set<String> LACKING_OF_OBJECTS =
      Vocabulary.words(
          """
          cnstiscolumn execisfirstdeletetrigger execisfirstinserttrigger execisfirstupdatetrigger execislastdeletetrigger
          execislastinserttrigger execislastupdatetrigger execistriggernotforrepl execiswithnativecompilation isprecise
          issystemverified systemdataaccess tabledeletetrigger tabledeletetriggercount tablehascolumnset
          tablehasvardecimalstorageformat tableinserttrigger tableinserttriggercount tableislockedonbulkload tableupdatetrigger
          tableupdatetriggercount userdataaccess\
          """);
  private static final Set<String> LACKING_OF_COLUMNS =
      Vocabulary.words(
          "isdeterministic isindexable isprecise issystemverified isxmlindexable systemdataaccess userdataaccess");
  private static final Set<String> LACKING_OF_DATABASES =
      Vocabulary.words(
          """
          comparisonstyle isansinulldefault isansinullsenabled isansipaddingenabled isansiwarningsenabled isarithmeticabortenabled
          isautocreatestatistics isautoupdatestatistics isclosecursorsoncommitenabled isnullconcat isnumericroundabortenabled
          isparameterizationforced isquotedidentifiersenabled istornpagedetectionenabled sqlsortorder version\
          """);

  private ObjectProperties() {}

  /** SQL Server has a value for each of these, so NULL would be a wrong answer. */
  private static void refuse(Set<String> lacking, String property) {
    if (lacking.contains(property)) {
      throw GeneralError.UNSUPPORTED.error("the property " + property);
    }
  }

  static boolean isDeterministic(SystemObject object) {
    return object.owner() instanceof Routine routine
        && object.kind().isFunction()
        && StoredExpressions.isDeterministic(routine);
  }

  static @Nullable Object of(SystemObject object, String property) {
    refuse(LACKING_OF_OBJECTS, property);
    ObjectKind kind = object.kind();
    return switch (property) {
      case "istable" -> kind == ObjectKind.USER_TABLE || kind == ObjectKind.TYPE_TABLE;
      case "isusertable" -> kind == ObjectKind.USER_TABLE;
      case "isview" -> kind == ObjectKind.VIEW;
      case "isprocedure" -> kind == ObjectKind.SQL_STORED_PROCEDURE;
      case "isscalarfunction" -> kind == ObjectKind.SQL_SCALAR_FUNCTION;
      case "isinlinefunction" -> kind == ObjectKind.SQL_INLINE_TABLE_VALUED_FUNCTION;
      case "istablefunction" -> kind.isFunction() && kind != ObjectKind.SQL_SCALAR_FUNCTION;
      case "istrigger" -> kind == ObjectKind.SQL_TRIGGER;
      case "isconstraint" -> object.constraint() != null;
      case "isprimarykey" -> kind == ObjectKind.PRIMARY_KEY_CONSTRAINT;
      case "isuniquecnst" -> kind == ObjectKind.UNIQUE_CONSTRAINT;
      case "isforeignkey" -> kind == ObjectKind.FOREIGN_KEY_CONSTRAINT;
      case "ischeckcnst" -> kind == ObjectKind.CHECK_CONSTRAINT;
      case "isdefaultcnst" -> kind == ObjectKind.DEFAULT_CONSTRAINT;
      case "isexecuted" -> object.code() != null;
      case "ismsshipped",
          "issystemtable",
          "isextendedproc",
          "isrule",
          "isdefault",
          "isreplproc",
          "isqueue" ->
          false;
      case "ownerid" ->
          PrincipalViews.userNumber(
              object.inventory(),
              Grants.ownerOf(object.inventory().session().catalog(), object.owner()));
      case "schemaid" -> object.schemaNumber();
      default ->
          object.constraint() != null
              ? ofConstraint(object.constraint(), property)
              : object.owner() instanceof Table table
                  ? ofTable(object, table, property)
                  : ofModule(object, property);
    };
  }

  static @Nullable Object extended(SystemObject object, String property) {
    return switch (property) {
      case "basetype" ->
          new Variant(
              Strings.padEnd(baseKind(object).code(), 2, ' '), new Type.Text(2, true, false, null));
      case "cardinality" ->
          object.kind() == ObjectKind.USER_TABLE && object.owner() instanceof Table table
              ? new Variant(object.inventory().session().rowsIn(table), Type.Int.INT64)
              : null;
      default ->
          SystemView.fit(of(object, property), Type.Int.INT32) instanceof Long value
              ? new Variant(value, Type.Int.INT32)
              : null;
    };
  }

  private static ObjectKind baseKind(SystemObject object) {
    return object.owner() instanceof Synonym synonym
            && synonym.target().size() < 4
            && object
                    .inventory()
                    .context()
                    .names()
                    .find(
                        new Name(synonym.target(), new Source(synonym.name(), "").at(0)),
                        Namespace.OBJECT)
                instanceof CatalogObject target
        ? ObjectKind.of(target)
        : object.kind();
  }

  private static @Nullable Object ofConstraint(Constraint constraint, String property) {
    return switch (property) {
      case "cnstisdisabled" ->
          (constraint instanceof Constraint.Check check && !check.enabled())
              || (constraint instanceof Constraint.ForeignKey key && !key.enabled());
      case "cnstisnottrusted" ->
          (constraint instanceof Constraint.Check check && check.untrusted())
              || (constraint instanceof Constraint.ForeignKey key && key.untrusted());
      case "cnstisclustkey" -> constraint instanceof Constraint.Index index && index.clustered();
      case "cnstisnonclustkey" ->
          constraint instanceof Constraint.Index index && !index.clustered();
      case "cnstisdeletecascade" ->
          constraint instanceof Constraint.ForeignKey key
              && key.onDelete() == Constraint.ForeignKey.Action.CASCADE;
      case "cnstisupdatecascade" ->
          constraint instanceof Constraint.ForeignKey key
              && key.onUpdate() == Constraint.ForeignKey.Action.CASCADE;
      case "cnstisnotrepl" -> false;
      default -> null;
    };
  }

  private static @Nullable Object ofTable(SystemObject object, Table table, String property) {
    Catalog catalog = object.inventory().catalog();
    Predicate<Predicate<SystemIndex>> indexed =
        test ->
            object
                .indexes()
                .anyMatch(
                    index -> index.index() != null && !index.isStatistics() && test.test(index));
    Predicate<Predicate<Trigger>> triggered =
        test ->
            catalog.dependents(table.id()).stream()
                .anyMatch(other -> other instanceof Trigger trigger && test.test(trigger));
    return switch (property) {
      case "tablehasidentity" -> object.columns().anyMatch(SystemColumn::isIdentity);
      case "tablehasprimarykey" ->
          indexed.test(index -> index.is(Constraint.Index.Kind.PRIMARY_KEY));
      case "tablehasuniquecnst" ->
          indexed.test(index -> index.is(Constraint.Index.Kind.UNIQUE_CONSTRAINT));
      case "tablehasindex", "isindexed" -> indexed.test(_ -> true);
      case "tablehasclustindex" -> indexed.test(index -> index.number() == 1);
      case "tablehasnonclustindex" -> indexed.test(index -> index.number() > 1);
      case "tablehascheckcnst" -> !table.constraints(Constraint.Check.class).isEmpty();
      case "tablehasdefaultcnst" -> !table.constraints(Constraint.Default.class).isEmpty();
      case "tablehasforeignkey" -> !table.constraints(Constraint.ForeignKey.class).isEmpty();
      case "tablehasforeignref" -> !ForeignKeyDefinitions.referrers(catalog, table).isEmpty();
      case "tablehasinserttrigger" ->
          triggered.test(trigger -> trigger.events().contains(Trigger.Event.INSERT));
      case "tablehasupdatetrigger" ->
          triggered.test(trigger -> trigger.events().contains(Trigger.Event.UPDATE));
      case "tablehasdeletetrigger" ->
          triggered.test(trigger -> trigger.events().contains(Trigger.Event.DELETE));
      case "hasaftertrigger" -> triggered.test(trigger -> !trigger.insteadOf());
      case "hasinsteadoftrigger" -> triggered.test(Trigger::insteadOf);
      case "tablehastextimage" ->
          object
              .columns()
              .anyMatch(column ->
                  Set.of(BaseType.TEXT, BaseType.NTEXT, BaseType.IMAGE)
                      .contains(column.type().base()));
      case "tablehastimestamp" ->
          object.columns().anyMatch(column -> column.type().base() == BaseType.TIMESTAMP);
      case "isansinullson", "isquotedidenton", "isindexable" -> true;
      case "tablehasrowguidcol",
          "tablehasactivefulltextindex",
          "tableisfake",
          "tableispinned",
          "tableismemoryoptimized",
          "tabletemporaltype",
          "tabletextinrowlimit",
          "tablefulltextcatalogid" ->
          false;
      default -> null;
    };
  }

  private static @Nullable Object ofModule(SystemObject object, String property) {
    if (object.code() == null) {
      return null;
    }
    return switch (property) {
      case "execisansinullson", "isansinullson" -> ObjectViews.usesAnsiNulls(object);
      case "execisquotedidenton", "isquotedidenton" -> ObjectViews.usesQuotedIdentifiers(object);
      case "isencrypted" -> object.has("encryption");
      case "isschemabound" -> object.has("schemabinding");
      case "isdeterministic" -> object.kind().isFunction() ? isDeterministic(object) : null;
      case "execisstartup", "isindexed" -> false;
      default -> object.owner() instanceof Trigger trigger ? ofTrigger(trigger, property) : null;
    };
  }

  private static @Nullable Object ofTrigger(Trigger trigger, String property) {
    return switch (property) {
      case "execisinserttrigger" -> trigger.events().contains(Trigger.Event.INSERT);
      case "execisupdatetrigger" -> trigger.events().contains(Trigger.Event.UPDATE);
      case "execisdeletetrigger" -> trigger.events().contains(Trigger.Event.DELETE);
      case "execisaftertrigger" -> !trigger.insteadOf();
      case "execisinsteadoftrigger" -> trigger.insteadOf();
      case "execistriggerdisabled" -> !trigger.enabled();
      default -> null;
    };
  }

  static @Nullable Object of(Shapes.Parameter subject, String property) {
    refuse(LACKING_OF_COLUMNS, property);
    SystemColumn column = subject.column();
    return switch (property) {
      case "allowsnull" -> column.column().nullable();
      case "columnid", "ordinal" -> column.position();
      case "isidentity" -> column.isIdentity();
      case "iscomputed" -> column.isComputed();
      case "isoutparam" -> subject.isOutput();
      case "charmaxlen" -> column.type().characters();
      case "octetmaxlen" -> column.type().octets();
      case "isrowguidcol",
          "isidnotforrepl",
          "issparse",
          "iscolumnset",
          "ishidden",
          "isfulltextindexed",
          "iscursortype",
          "generatedalwaystype" ->
          false;
      default -> of(column.type(), property);
    };
  }

  static @Nullable Object of(TypeFacts type, String property) {
    return switch (property) {
      case "allowsnull" -> type.nullable();
      case "precision" -> type.size();
      case "scale" -> type.optionalScale();
      case "usesansitrim" -> (type.base().hasLength() && !type.base().isNational()) ? true : null;
      default -> null;
    };
  }

  static @Nullable Object of(SystemIndex index, String property) {
    refuse(Set.of("indexdepth"), property);
    return switch (property) {
      case "indexid" -> index.number();
      case "isclustered" -> index.number() == 1;
      case "isunique" -> index.isUnique();
      case "isdisabled" -> index.has(Constraint.Index.Trait.DISABLED);
      case "isstatistics" -> index.isStatistics();
      case "iscolumnstore" -> index.has(Constraint.Index.Trait.COLUMNSTORE);
      case "isautostatistics",
          "ishypothetical",
          "ispadindex",
          "isfulltextkey",
          "ispagelockdisallowed",
          "isrowlockdisallowed",
          "indexfillfactor" ->
          false;
      default -> null;
    };
  }

  static @Nullable Object of(Inventory database, String property) {
    refuse(LACKING_OF_DATABASES, property);
    return switch (property) {
      case "collation" -> database.collation();
      case "status" -> "ONLINE";
      case "updateability" -> "READ_WRITE";
      case "useraccess" -> "MULTI_USER";
      case "recovery" -> ServerViews.option(database, "recovery", "SIMPLE");
      case "lcid" -> 1033;
      case "isautoclose",
          "isautoshrink",
          "isinstandby",
          "isfulltextenabled",
          "ispublished",
          "issubscribed",
          "ismergepublished",
          "isrecursivetriggersenabled",
          "islocalcursorsdefault",
          "isclone" ->
          0;
      default -> null;
    };
  }
}
