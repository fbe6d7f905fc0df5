package io.tarn.analysis.ddl.standard;

import com.google.common.collect.Iterables;
import io.tarn.analysis.Context;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.analysis.session.SettingFunctions;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Creates a schema with the objects that the same statement defines in it. */
final class SchemaContents {
  private static final String SEARCH_PATH = "search_path";

  /** PostgreSQL creates them kind by kind, so that a view may be written before its table. */
  private static final List<Class<? extends Statement>> ORDER =
      List.of(
          PostgresDdl.CreateSequence.class,
          PostgresDdl.CreateTable.class,
          Ddl.CreateView.class,
          PostgresDdl.CreateIndex.class,
          Statement.class);

  private SchemaContents() {}

  static Command create(Context context, PostgresDdl.CreateSchema statement) {
    if (statement.contents().isEmpty()) {
      return Containers.createSchema(context, statement);
    } else if (statement.ifNotExists()) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "CREATE SCHEMA IF NOT EXISTS cannot include schema elements");
    } else if (statement.owner() != null) {
      throw GeneralError.UNSUPPORTED.error("statements inside CREATE SCHEMA with AUTHORIZATION");
    }
    String path =
        Objects.requireNonNull(
            NamedSettings.read(context.uncached().session().settings(), SEARCH_PATH));
    String own = Relations.quoted(List.of(statement.name()));
    List<Deferred<Command>> steps = new ArrayList<>();
    steps.add(Deferred.of(Containers.createSchema(context, statement)));
    steps.add(searching(path.isEmpty() ? own : own + ", " + path));
    statement.contents().stream()
        .sorted(
            Comparator.comparingInt(
                each -> Iterables.indexOf(ORDER, kind -> kind.isInstance(each))))
        .forEach(each ->
            steps.add(context.defer(later -> Statements.bind(later, inside(statement, each)))));
    steps.add(searching(path));
    return new Command.Steps(steps);
  }

  private static Deferred<Command> searching(String path) {
    return Deferred.of(SettingFunctions.set(SEARCH_PATH, path, true));
  }

  private static Statement inside(PostgresDdl.CreateSchema schema, Statement element) {
    List<String> written =
        switch (element) {
          case PostgresDdl.CreateSequence create -> create.name().qualifier();
          case PostgresDdl.CreateTable create -> create.name().qualifier();
          case Ddl.CreateView create -> create.name().qualifier();
          case PostgresDdl.CreateIndex create -> create.table().qualifier();
          default -> List.of();
        };
    if (!written.isEmpty() && !written.getLast().equals(schema.name())) {
      throw RelationError.SCHEMA_DIFFERS.error(written.getLast(), schema.name());
    }
    return element;
  }
}
