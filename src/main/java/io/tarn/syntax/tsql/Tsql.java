package io.tarn.syntax.tsql;

import static io.tarn.syntax.token.Vocabulary.Infix.ADDITION;
import static io.tarn.syntax.token.Vocabulary.Infix.MULTIPLICATION;

import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Language;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.token.Vocabulary.Infix;
import io.tarn.syntax.tree.Expression.Binary.Operator;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Transact-SQL, as SQL Server and Synapse read it. */
public final class Tsql implements Language {
  /** The reference's list, less the words that SQL Server accepts as names all the same. */
  private static final String RESERVED =
      """
      add all alter and any as asc authorization backup begin between break browse bulk by cascade
      case check checkpoint close clustered coalesce collate column commit compute constraint
      contains containstable continue convert create cross current current_date current_time
      current_timestamp current_user cursor database dbcc deallocate declare default delete deny desc
      distinct distributed double drop else end errlvl escape except exec execute exists exit
      external fetch file fillfactor for foreign freetext freetexttable from full function goto grant
      group having holdlock identity identity_insert identitycol if in index inner insert intersect
      into is join key kill left like lineno merge national nocheck nonclustered not null nullif of
      off offsets on open opendatasource openquery openrowset openxml option or order outer over
      percent pivot plan primary print proc procedure public raiserror read readtext reconfigure
      references replication restore restrict return revert revoke right rollback rowcount rowguidcol
      rule save schema select session_user set setuser shutdown some statistics system_user table
      tablesample textsize then to top tran transaction trigger truncate try_convert tsequal union
      unique unpivot update updatetext use user values varying view waitfor when where while with
      writetext\
      """;

  private static final String STATEMENT_WORDS =
      """
      alter backup begin break bulk checkpoint close commit continue create dbcc deallocate declare
      delete deny drop else end exec execute fetch goto grant if insert kill merge open print
      raiserror readtext reconfigure restore return revert revoke rollback save select set setuser
      shutdown truncate update updatetext use waitfor while writetext\
      """;

  private static final Vocabulary VOCABULARY =
      new Vocabulary(
          EnumSet.of(
              Trait.LINE_CONTINUATION,
              Trait.NESTED_COMMENTS,
              Trait.SIGNED_VARIABLES,
              Trait.PREFIXED_LITERALS,
              Trait.EMPTY_EXPONENT,
              Trait.OMITTED_NAME_PARTS,
              Trait.LOOSE_SIGN,
              Trait.TRANSACT_FUNCTIONS,
              Trait.EQUALS_ALIAS,
              Trait.TIGHT_INTERSECT,
              Trait.TRANSACT_CLAUSES,
              Trait.NESTED_JOINS),
          Vocabulary.words(RESERVED),
          Vocabulary.words(STATEMENT_WORDS),
          Set.of(),
          Map.ofEntries(
              Map.entry("*", new Infix(Operator.MULTIPLY, MULTIPLICATION)),
              Map.entry("/", new Infix(Operator.DIVIDE, MULTIPLICATION)),
              Map.entry("%", new Infix(Operator.MODULO, MULTIPLICATION)),
              Map.entry("+", new Infix(Operator.ADD, ADDITION)),
              Map.entry("-", new Infix(Operator.SUBTRACT, ADDITION)),
              Map.entry("||", new Infix(Operator.CONCATENATE, ADDITION)),
              Map.entry("&", new Infix(Operator.BIT_AND, ADDITION)),
              Map.entry("|", new Infix(Operator.BIT_OR, ADDITION)),
              Map.entry("^", new Infix(Operator.BIT_XOR, ADDITION)),
              Map.entry("<<", new Infix(Operator.SHIFT_LEFT, ADDITION)),
              Map.entry(">>", new Infix(Operator.SHIFT_RIGHT, ADDITION))));

  @Override
  public Vocabulary vocabulary() {
    return VOCABULARY;
  }

  @Override
  public List<Statement> batch(Grammar grammar) {
    return new TsqlStatements(grammar, TsqlStatements.Owner.BATCH).toEnd();
  }

  @Override
  public Statement statement(Grammar grammar) {
    return new TsqlStatements(grammar, TsqlStatements.Owner.BATCH).statement();
  }

  @Override
  public ParameterDefinition parameter(Grammar grammar) {
    return new TsqlModules(grammar).parameter();
  }
}
