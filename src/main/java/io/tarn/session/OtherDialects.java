package io.tarn.session;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.Parser;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.script.SqlPlus;
import io.tarn.syntax.script.Terminal;
import io.tarn.syntax.tree.Statement;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the dialects in which a script may have been written. It only parses. */
public final class OtherDialects {
  /** These say nothing against the dialect, though another may read the sign as an operator. */
  private static final Set<SyntaxError> MISSING_VARIABLES =
      Set.of(
          SyntaxError.SCRIPT_VARIABLE_UNDEFINED,
          SyntaxError.UNDECLARED_VARIABLE,
          SyntaxError.UNDECLARED_TABLE_VARIABLE);

  private final Source source;
  private final Path folder;
  private final Map<String, String> variables;

  private enum Reading {
    WHOLE,
    BAD_SYNTAX,
    UNDECIDED
  }

  /** Notes whether SQL*Plus passed over a line, as it does with any that it does not know. */
  private static final class Listener implements Terminal {
    private boolean warned;

    @Override
    public void warn(SqlException mistake) {
      warned = true;
    }
  }

  private OtherDialects(Source source, Path folder, Map<String, String> variables) {
    this.source = source;
    this.folder = folder;
    this.variables = variables;
  }

  /**
   * Those that parse the whole of a script; none unless it has a syntax error in the one that was
   * tried. The files that it includes are looked for in the folder.
   */
  public static List<Dialect> of(
      Dialect tried, Source source, Path folder, Map<String, String> variables) {
    OtherDialects script = new OtherDialects(source, folder, variables);
    return script.read(tried) == Reading.BAD_SYNTAX
        ? Arrays.stream(Dialect.values())
            .filter(other -> other != tried && script.read(other) == Reading.WHOLE)
            .toList()
        : List.of();
  }

  private Reading read(Dialect dialect) {
    Listener listener = new Listener();
    boolean understood = false;
    try {
      Script script =
          Script.of(
              dialect,
              source,
              variables,
              ScriptFiles.includes(folder),
              () -> new SqlPlus(variables, listener));
      while (script.next().orElse(null) instanceof Batch batch) {
        // A refused statement is skipped unread, so it is no evidence.
        understood |=
            !Parser.batch(dialect, batch.source(), Set.of()).stream()
                .allMatch(Statement.Unsupported.class::isInstance);
      }
    } catch (SqlException e) {
      return e.condition() instanceof SyntaxError error && !MISSING_VARIABLES.contains(error)
          ? Reading.BAD_SYNTAX
          : Reading.UNDECIDED;
    }
    return understood && !listener.warned ? Reading.WHOLE : Reading.UNDECIDED;
  }
}
