package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.TableDraft;
import io.tarn.analysis.ddl.Views;
import io.tarn.analysis.query.Domains;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives a table the columns and constraints of another: for LIKE, and for a partition. */
final class Likeness {
  private final Elements elements;
  private final TableDraft draft;
  private final Context context;

  Likeness(Elements elements, TableDraft draft) {
    this.elements = elements;
    this.draft = draft;
    this.context = draft.context();
  }

  /** The parts are the words of INCLUDING. */
  void copy(CatalogObject model, Set<String> parts) {
    if (!(model instanceof Table table)) {
      for (TableColumn column : columnsOf(model)) {
        elements.addColumn(column.as(draft.newColumnId(), column.name()));
      }
      return;
    }
    table.columns().forEach(column -> copy(table, column, parts));
    for (Constraint constraint : table.constraints()) {
      if (parts.contains(partOf(constraint))) {
        copy(table, constraint);
      }
    }
    if (table.facet(Facet.Distribution.class)
            instanceof Facet.Distribution(boolean replicated, List<Integer> columns)
        && draft.table().facet(Facet.Distribution.class) == null) {
      draft.add(new Facet.Distribution(replicated, own(table, columns)));
    }
  }

  /** No INCLUDING names foreign keys: only a partition takes them. */
  private static String partOf(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Default _ -> "defaults";
      case Constraint.Check _ -> "constraints";
      case Constraint.Index _ -> "indexes";
      case Constraint.ForeignKey _ -> "references";
    };
  }

  private List<TableColumn> columnsOf(CatalogObject model) {
    return switch (model) {
      case View view -> {
        List<Column> columns = Views.rows(context, view).columns();
        yield IntStream.range(0, columns.size())
            .mapToObj(i -> NewTables.columnFor(columns.get(i)).as(0, view.columns().get(i)))
            .toList();
      }
      case ExternalTable external -> external.columns();
      case UserType type
          when type.shape() instanceof TypeShape.Composite(List<Type.Field> fields, var domains) ->
          fields.stream()
              .map(field -> attribute(field, domains.getOrDefault(field.name(), 0L)))
              .toList();
      default ->
          throw RelationError.WRONG_OBJECT_TYPE.error(
              "relation \"" + model.name() + "\" is invalid in LIKE clause");
    };
  }

  private TableColumn attribute(Type.Field field, long domain) {
    TableColumn plain = NewTables.columnFor(Column.fresh(field.name(), field.type()));
    return Domains.chain(draft.context(), domain).isEmpty()
        ? plain
        : new TableColumn(
            0,
            plain.name(),
            plain.type(),
            TypeIdentity.name(plain.type()),
            true,
            null,
            null,
            false,
            domain);
  }

  private void copy(Table model, TableColumn old, Set<String> parts) {
    Code computed = parts.contains("generated") ? old.computed() : null;
    TableColumn column =
        elements.addColumn(
            new TableColumn(
                draft.newColumnId(),
                old.name(),
                old.type(),
                old.declaredType(),
                old.nullable(),
                null,
                computed,
                computed != null,
                old.aliasType()));
    if (parts.contains("identity")
        && model.identityOf(old).orElse(null) instanceof Facet.OwnedSequence owned
        && context.names().byId(owned.sequence()) instanceof Sequence sequence) {
      elements.addIdentity(
          column,
          owned.role() == Facet.OwnedSequence.Role.IDENTITY_ALWAYS,
          SequenceDefinitions.optionsOf(sequence));
    }
    if (parts.contains("comments")
        && model.identity().properties().get(Notes.ofColumn(old.id(), Notes.COMMENT))
            instanceof String comment) {
      draft.note(Notes.ofColumn(column.id(), Notes.COMMENT), comment);
    }
  }

  /** Adds a constraint like one of another table, whose columns this one has by name. */
  void copy(Table model, Constraint old) {
    if (old instanceof Constraint.Default fallback) {
      elements.putDefault(
          Relations.column(draft.table(), model.column(fallback.column()).name()),
          fallback.value());
      return;
    }
    Constraint copy = counterpart(model, old, draft.newObjectId());
    draft.add(copy);
    if (model.deferralOf(old) instanceof Facet.Deferrable deferral) {
      draft.add(new Facet.Deferrable(copy.id(), deferral.initiallyDeferred()));
    }
    if (Modules.has(model, Inheritance.notInherited(old))) {
      draft.note(Inheritance.notInherited(copy), "");
    }
    if (model.identity().properties().get(Keys.methodNote(old)) instanceof String method) {
      draft.note(Keys.methodNote(copy), method);
    }
  }

  /** The constraint of this table that does what one of another does, if there is one. */
  Optional<Constraint> equivalent(Table model, Constraint old) {
    return draft.table().constraints().stream()
        .filter(own ->
            switch (old) {
              case Constraint.Index index ->
                  own instanceof Constraint.Index other
                      && index.enforces() == other.enforces()
                      && index.has(Constraint.Index.Trait.NULLS_CLASH)
                          == other.has(Constraint.Index.Trait.NULLS_CLASH)
                      && own(model, index.columns()).equals(other.columns())
                      && index.layout().expressions().equals(other.layout().expressions())
                      && Objects.equals(index.filter(), other.filter());
              case Constraint.ForeignKey key ->
                  own instanceof Constraint.ForeignKey other
                      && key.parent() == other.parent()
                      && key.parentColumns().equals(other.parentColumns())
                      && key.onDelete() == other.onDelete()
                      && key.onUpdate() == other.onUpdate()
                      && own(model, key.columns()).equals(other.columns());
              case Constraint.Check check ->
                  own instanceof Constraint.Check && own.name().equals(check.name());
              case Constraint.Default _ -> false;
            })
        .findFirst();
  }

  private Constraint counterpart(Table model, Constraint old, long id) {
    return switch (old) {
      case Constraint.Check check ->
          new Constraint.Check(
              id, check.name(), check.condition(), check.enabled(), check.untrusted());
      case Constraint.ForeignKey key ->
          new Constraint.ForeignKey(
              id,
              key.name(),
              own(model, key.columns()),
              key.parent(),
              key.parentColumns(),
              key.onDelete(),
              key.onUpdate(),
              key.dialect(),
              key.enabled(),
              key.untrusted());
      case Constraint.Index index -> {
        Constraint.Index.Layout layout = index.layout();
        Constraint.Index unnamed =
            new Constraint.Index(
                id,
                "",
                index.kind(),
                own(model, index.columns()),
                false,
                index.dialect(),
                index.filter(),
                new Constraint.Index.Layout(
                    own(model, layout.descending()),
                    own(model, layout.included()),
                    layout.traits(),
                    layout.expressions()));
        yield unnamed.named(new Keys(draft).nameFor(unnamed));
      }
      case Constraint.Default _ -> throw new IllegalArgumentException("not named: " + old);
    };
  }

  private List<Integer> own(Table model, List<Integer> ids) {
    Table table = draft.table();
    return ids.stream().map(id -> Relations.column(table, model.column(id).name()).id()).toList();
  }
}
