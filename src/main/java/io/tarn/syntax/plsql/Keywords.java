package io.tarn.syntax.plsql;

import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Oracle's keywords, by where each may stand as a name. */
final class Keywords {
  /** Oracle reserves more, such as SIZE and COMMENT, but the grammar does not need it to. */
  private static final String RESERVED =
      """
      all alter and any as asc between by check connect create default delete desc distinct drop
      else for from grant group having in insert intersect into is like minus not null of
      on or order prior revoke select set table then to union unique update values where with\
      """;

  /** These are aliases only after AS, since each may follow a table or a value. */
  private static final String CLAUSE_WORDS =
      """
      bulk case cross end except fetch full inner join left log+errors loop match_recognize
      model+dimension model+partition model+return model+ignore model+keep model+unique model+main
      model+reference natural offset outer partition+by pivot return returning right start unpivot
      using when\
      """;

  static final Vocabulary VOCABULARY =
      new Vocabulary(
          EnumSet.of(
              Trait.BOOLEAN_VALUES,
              Trait.NULL_ORDERING,
              Trait.ORACLE_SELECT,
              Trait.NESTED_JOINS,
              Trait.STANDARD_LIMITS,
              Trait.STANDARD_WITH,
              Trait.STANDARD_JOINS,
              Trait.STANDARD_FRAMES,
              Trait.ERRORS_QUOTE_SOURCE),
          Vocabulary.words(RESERVED),
          Set.of(),
          Vocabulary.words(CLAUSE_WORDS),
          Map.of(),
          OracleScanner::scan);

  private Keywords() {}
}
