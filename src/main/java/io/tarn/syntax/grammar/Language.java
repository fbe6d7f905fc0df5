package io.tarn.syntax.grammar;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dialect's syntax. A new dialect implements this, and gets a case in the Parser. */
public interface Language {
  Vocabulary vocabulary();

  /** Reads statements up to the end of the text. */
  List<Statement> batch(Grammar grammar);

  /** Reads one statement, of those that a batch may hold. */
  Statement statement(Grammar grammar);

  /** Reads one parameter of a routine. */
  ParameterDefinition parameter(Grammar grammar);

  /** The dialect's own grammar of values, types and tables; null if it uses the shared one. */
  default @Nullable Phrases phrases(Grammar grammar) {
    return null;
  }

  /** Reads the INSERT, UPDATE or DELETE of a WITH entry, whose own WITH clause has been read. */
  default Statement change(Grammar grammar, List<Query.CommonTable> with, Position position) {
    throw GeneralError.UNSUPPORTED.error("INSERT, UPDATE and DELETE inside WITH").at(position);
  }
}
