package io.tarn.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement does to one of PostgreSQL's named types. */
public sealed interface TypeCommand {
  record CreateEnum(List<String> labels) implements TypeCommand {}

  record CreateComposite(List<TableElement.Column> attributes) implements TypeCommand {}

  /** Its elements are those of a column named VALUE. */
  record CreateDomain(List<TableElement> elements) implements TypeCommand {}

  /** With no neighbour, the label comes last. */
  record AddLabel(String label, boolean ifNotExists, @Nullable String neighbour, boolean before)
      implements TypeCommand {}

  record RenameLabel(String label, String newLabel) implements TypeCommand {}

  record AddAttribute(TableElement.Column attribute) implements TypeCommand {}

  record RetypeAttribute(TableElement.Column attribute) implements TypeCommand {}

  /** With no new name, it drops the attribute. */
  record RenameAttribute(String attribute, @Nullable String newName, boolean ifExists)
      implements TypeCommand {}

  /** Null drops the default. */
  record SetDefault(@Nullable StoredExpression value) implements TypeCommand {}

  record SetNullable(boolean nullable) implements TypeCommand {}

  record AddCheck(@Nullable String name, StoredExpression test, boolean validates)
      implements TypeCommand {}

  /** With no new name, it drops the check. */
  record RenameCheck(String check, @Nullable String newName, boolean ifExists)
      implements TypeCommand {}

  record Validate(String check) implements TypeCommand {}

  /** RENAME TO, SET SCHEMA or OWNER TO. */
  record Move(Alteration alteration) implements TypeCommand {}

  record Comment(@Nullable String text) implements TypeCommand {}
}
