package io.tarn.analysis.dictionary;

import io.tarn.analysis.ddl.Dependencies;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a piece of code does with each name in its own text. */
final class NameUses {
  private final List<Record> nodes;
  private final Set<Record> targets = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Name> written = new ArrayList<>();
  private final List<Use> uses = new ArrayList<>();

  /** A way to use an object. */
  enum Kind {
    READ,
    WRITE,
    CALL
  }

  record Use(Name name, Kind kind) {}

  private NameUses(Object tree) {
    this.nodes = Nodes.within(tree);
  }

  /** Common tables and aliases are left out. A name may come several times. */
  static List<Use> in(Object tree) {
    NameUses found = new NameUses(tree);
    found.nodes.forEach(found::noteWrite);
    Set<String> outside = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Dependencies.namesIn(tree).forEach(name -> outside.add(name.toString()));
    for (Record node : found.nodes) {
      if (Dependencies.nameOf(node) instanceof Name name && outside.contains(name.toString())) {
        found.uses.add(new Use(name, found.kindOf(node)));
      }
    }
    found.written.forEach(name -> found.uses.add(new Use(name, Kind.WRITE)));
    return found.uses;
  }

  /** The paths of the lake that it reads by themselves, and not through a table. */
  static Stream<String> pathsIn(Object tree) {
    return Nodes.within(tree).stream()
        .flatMap(node ->
            switch (node) {
              case FromItem.Rowset files -> files.paths().stream();
              case LakeDdl.CopyInto copy -> copy.paths().stream();
              case LakeDdl.BulkInsert insert -> Stream.of(insert.path());
              default -> Stream.<String>empty();
            })
        .distinct();
  }

  private Kind kindOf(Record node) {
    if (targets.contains(node) || node instanceof Dml.Truncate) {
      return Kind.WRITE;
    }
    return node instanceof FromItem.Named ? Kind.READ : Kind.CALL;
  }

  private void noteWrite(Record node) {
    switch (node) {
      case Dml.Insert insert -> targets.add((Record) insert.change().target());
      case Dml.Merge merge -> targets.add((Record) merge.change().target());
      case Dml.Update update -> noteTarget(update.change().target(), update.from());
      case Dml.Delete delete -> noteTarget(delete.change().target(), delete.from());
      case Dml.Output output when output.into() instanceof Record into -> targets.add(into);
      case Statement.Select select when select.intoTable() instanceof Name name ->
          written.add(name);
      case LakeDdl.CreateExternalTableAs table -> written.add(table.name());
      case LakeDdl.CopyInto copy -> written.add(copy.table());
      case LakeDdl.BulkInsert insert -> written.add(insert.table());
      default -> {}
    }
  }

  /** The target of an UPDATE or DELETE may be an alias from its FROM clause. */
  private void noteTarget(FromItem target, List<FromItem> from) {
    targets.add((Record) target);
    for (FromItem.Named item : Nodes.within(from, FromItem.Named.class)) {
      if (target instanceof FromItem.Named named
          && item.alias() instanceof FromItem.Alias alias
          && alias.name().equalsIgnoreCase(named.name().toString())) {
        targets.add(item);
      }
    }
  }
}
