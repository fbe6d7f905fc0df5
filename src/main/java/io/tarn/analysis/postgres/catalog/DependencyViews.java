package io.tarn.analysis.postgres.catalog;

import com.google.common.collect.Streams;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Names;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Dependencies;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What depends on what, and the comments on objects. */
final class DependencyViews {
  /** A view's rule has the oid that its object has to spare. */
  private static final int RULE = 3;

  /** An object, or a column of one, by the table of pg_catalog that lists it. */
  private record Address(String table, long oid, int column) {
    static Address of(RelationEntry relation, int column) {
      return new Address("pg_class", relation.oid(), column);
    }
  }

  private record Dependency(Address dependent, Address on, char kind) {}

  private record Comment(Address subject, @Nullable String text) {}

  private DependencyViews() {}

  static void declare(CatalogViews.Registry all) {
    all.table("pg_depend", 2608, DependencyViews::dependencies);
    all.table("pg_rewrite", 2618, DependencyViews::rules);
    all.table(
        "pg_description",
        2609,
        () ->
            comments(DependencyViews::comments)
                .integer("objsubid", c -> c.subject.column)
                .text("description", Comment::text));
    all.table(
        "pg_shdescription",
        2396,
        () -> comments(DependencyViews::sharedComments).text("description", Comment::text));
  }

  private static CatalogView<RelationEntry> rules() {
    return CatalogView.ofEach(
            r -> r.object() != null && r.isOneOf("vm") ? Stream.of(r) : Stream.empty())
        .oid("oid", r -> r.oid() + RULE)
        .name("rulename", _ -> "_RETURN")
        .relationOid("ev_class", r -> r)
        .code("ev_type", _ -> '1')
        .code("ev_enabled", _ -> 'O')
        .on("is_instead")
        .text("ev_qual", _ -> "<>")
        .text("ev_action", ViewText::of);
  }

  static @Nullable String ruleDefinition(Survey survey, long oid) {
    return survey
        .relation(oid - RULE)
        .filter(view -> view.isOneOf("vm"))
        .map(view ->
            "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO "
                + view.shortName()
                + " DO INSTEAD "
                + ViewText.of(view))
        .orElse(null);
  }

  private static CatalogView<Dependency> dependencies() {
    return CatalogView.of(survey ->
            Stream.concat(
                survey
                    .relations()
                    .filter(r -> r.object() != null)
                    .flatMap(DependencyViews::dependenciesOf),
                RoutineEntry.users(survey)
                    .map(routine ->
                        inSchema(new Address("pg_proc", routine.oid(), 0), routine.space()))))
        .oid("classid", d -> CatalogViews.oidOf(d.dependent.table))
        .oid("objid", d -> d.dependent.oid)
        .integer("objsubid", d -> d.dependent.column)
        .oid("refclassid", d -> CatalogViews.oidOf(d.on.table))
        .oid("refobjid", d -> d.on.oid)
        .integer("refobjsubid", d -> d.on.column)
        .code("deptype", Dependency::kind);
  }

  private static Dependency inSchema(Address member, Space space) {
    return new Dependency(member, new Address("pg_namespace", space.oid(), 0), 'n');
  }

  private static Stream<Dependency> dependenciesOf(RelationEntry relation) {
    Address own = Address.of(relation, 0);
    if (relation.index() instanceof Constraint.Index index) {
      IndexEntry entry = new IndexEntry(relation, index);
      return entry.isConstraint()
          ? Stream.of(
              new Dependency(
                  own, new Address("pg_constraint", TypeIdentity.oidOfObject(index.id()), 0), 'i'))
          : entry.numbers().stream()
              .distinct()
              .map(number -> new Dependency(own, Address.of(relation.table(), number), 'a'));
    }
    return Stream.of(
            Stream.of(inSchema(own, relation.space())),
            relation.parent().stream()
                .map(parent -> new Dependency(own, Address.of(parent, 0), 'a')),
            sequencesOf(relation),
            relation
                .constraints(Constraint.Default.class)
                .flatMap(each -> dependenciesOf(relation, each)),
            ConstraintEntry.of(relation).flatMap(DependencyViews::dependenciesOf),
            relation
                .triggers()
                .map(each ->
                    new Dependency(
                        new Address("pg_trigger", TypeIdentity.oidOfObject(each.id()), 0),
                        own,
                        'a')),
            ofRule(relation))
        .flatMap(part -> part);
  }

  private static Stream<Dependency> sequencesOf(RelationEntry relation) {
    return relation
        .sequences()
        .map(owned ->
            new Dependency(
                new Address("pg_class", TypeIdentity.oidOfObject(owned.sequence()), 0),
                Address.of(relation, relation.numberOf(owned.column())),
                owned.role() == Facet.OwnedSequence.Role.NONE ? 'a' : 'i'));
  }

  private static Stream<Dependency> dependenciesOf(
      RelationEntry table, Constraint.Default fallback) {
    Address own = new Address("pg_attrdef", TypeIdentity.oidOfObject(fallback.id()), 0);
    return Stream.concat(
        Stream.of(new Dependency(own, Address.of(table, table.numberOf(fallback.column())), 'a')),
        fallback.value().pins().stream()
            .flatMap(pin -> table.other(pin.object()).stream())
            .map(used -> new Dependency(own, Address.of(used, 0), 'n')));
  }

  private static Stream<Dependency> dependenciesOf(ConstraintEntry constraint) {
    Address own = new Address("pg_constraint", constraint.oid(), 0);
    RelationEntry table = constraint.table();
    return Streams.concat(
        constraint.index().filter(_ -> constraint.foreignKey().isPresent()).stream()
            .map(index ->
                new Dependency(own, new Address("pg_class", RelationEntry.oidOf(index), 0), 'n')),
        constraint.columns().stream()
            .map(column -> new Dependency(own, Address.of(table, table.numberOf(column)), 'a')),
        constraint.parent().stream()
            .flatMap(parent ->
                constraint.foreignKey().orElseThrow().parentColumns().stream()
                    .map(column ->
                        new Dependency(own, Address.of(parent, parent.numberOf(column)), 'n'))));
  }

  /**
   * A view depends on each column whose name its query mentions, or on all of them if it has a
   * star.
   */
  private static Stream<Dependency> ofRule(RelationEntry view) {
    if (!(definitionOf(view) instanceof Statement tree)) {
      return Stream.empty();
    }
    Address rule = new Address("pg_rewrite", view.oid() + RULE, 0);
    boolean hasStar = !Nodes.within(tree, SelectItem.Star.class).isEmpty();
    List<Dependency> found =
        new ArrayList<>(List.of(new Dependency(rule, Address.of(view, 0), 'i')));
    for (RelationEntry read : readBy(view)) {
      List<Integer> numbers =
          read.attributes()
              .filter(each -> hasStar || StoredExpressions.mentions(tree, each.column()))
              .map(RelationEntry.Attribute::number)
              .toList();
      (numbers.isEmpty() ? List.of(0) : numbers)
          .forEach(number -> found.add(new Dependency(rule, Address.of(read, number), 'n')));
    }
    return found.stream();
  }

  static @Nullable Code codeOf(RelationEntry view) {
    return view.facet(Facet.Materialized.class) instanceof Facet.Materialized(Code query, _, _, _)
        ? query
        : Modules.codeOf(view.object());
  }

  private static @Nullable Statement definitionOf(RelationEntry view) {
    return codeOf(view) instanceof Code code && view.object() instanceof CatalogObject object
        ? Definitions.of(object, code)
        : null;
  }

  /** The relations that a view names. */
  static List<RelationEntry> readBy(RelationEntry view) {
    if (!(codeOf(view) instanceof Code code && view.object() instanceof CatalogObject object)) {
      return List.of();
    }
    Names names = view.survey().context().inside(object, code.dialect(), Variables.NONE).names();
    return Dependencies.namesIn(Definitions.of(object, code)).stream()
        .flatMap(name -> Stream.ofNullable(names.find(name, Namespace.OBJECT)))
        .map(CatalogObject::id)
        .distinct()
        .flatMap(id -> view.other(id).stream())
        .toList();
  }

  private static CatalogView<Comment> comments(Function<Survey, Stream<Comment>> all) {
    return CatalogView.of(survey -> all.apply(survey).filter(comment -> comment.text != null))
        .oid("objoid", c -> c.subject.oid)
        .oid("classoid", c -> CatalogViews.oidOf(c.subject.table));
  }

  private static Stream<Comment> comments(Survey survey) {
    return Stream.of(
            survey.spaces().map(DependencyViews::commentOn),
            survey
                .objects(Namespace.OBJECT, Namespace.TYPE, Namespace.ROUTINE, Namespace.TRIGGER)
                .filter(object -> !object.identity().properties().isEmpty())
                .flatMap(object -> commentsWithin(survey, object)))
        .flatMap(part -> part);
  }

  private static Comment commentOn(Space space) {
    String text = Survey.note(space.schema(), Notes.COMMENT);
    return new Comment(
        new Address("pg_namespace", space.oid(), 0),
        text == null && space.name().equals("public") ? "standard public schema" : text);
  }

  private static Stream<Comment> commentsWithin(Survey survey, CatalogObject object) {
    long oid = TypeIdentity.oidOfObject(object.id());
    String text = Survey.note(object, Notes.COMMENT);
    return switch (object) {
      case Routine _ -> Stream.of(new Comment(new Address("pg_proc", oid, 0), text));
      case Trigger _ -> Stream.of(new Comment(new Address("pg_trigger", oid, 0), text));
      case UserType _ ->
          Stream.of(new Comment(new Address("pg_type", TypeEntry.oidOf(object.id()), 0), text));
      default -> RelationEntry.of(survey, object).stream().flatMap(DependencyViews::commentsWithin);
    };
  }

  private static Stream<Comment> commentsWithin(RelationEntry relation) {
    return Stream.of(
            Stream.concat(Stream.of(relation), relation.indexes())
                .map(each -> new Comment(Address.of(each, 0), each.comment())),
            relation
                .attributes()
                .map(each -> new Comment(Address.of(relation, each.number()), each.comment())),
            ConstraintEntry.of(relation)
                .map(each ->
                    new Comment(
                        new Address("pg_constraint", each.oid(), 0),
                        Survey.note(
                            relation.object(),
                            Notes.ofConstraint(each.constraint().id(), Notes.COMMENT)))))
        .flatMap(part -> part);
  }

  private static Stream<Comment> sharedComments(Survey survey) {
    return survey
        .databases()
        .map(each ->
            new Comment(
                new Address("pg_database", TypeIdentity.oidOfObject(each.id()), 0),
                Survey.note(each, Notes.COMMENT)));
  }

  /** The comment on an object or a column, in any table of pg_catalog if none is named. */
  static @Nullable String comment(Survey survey, long oid, @Nullable String table, long column) {
    Stream<Comment> near =
        Stream.of(
                survey
                    .objectAround(oid)
                    .or(() -> survey.tableWith(oid).map(RelationEntry::object))
                    .stream()
                    .filter(object -> !object.identity().properties().isEmpty())
                    .flatMap(object -> commentsWithin(survey, object)),
                survey.spaces().map(DependencyViews::commentOn),
                sharedComments(survey))
            .flatMap(part -> part);
    return near.filter(each ->
            each.subject.oid == oid
                && each.subject.column == column
                && (table == null || each.subject.table.equals(table)))
        .findFirst()
        .map(Comment::text)
        .orElse(null);
  }
}
