package io.tarn.syntax.plsql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The clauses that say how Oracle keeps a table or an index, none of which changes a result. */
final class OracleStorage {
  /** Each of these may be followed by a number or by parentheses. */
  private static final Set<String> WORDS =
      Vocabulary.words(
          """
          pctfree pctused initrans maxtrans pctthreshold storage logging nologging
          filesystem_like_logging compress nocompress basic advanced low high cache nocache parallel
          noparallel monitoring nomonitoring rowdependencies norowdependencies overflow nomapping
          online reverse nosort sort visible invisible usable unusable local global inmemory
          memcompress result_cache\
          """);

  private static final List<String[]> PHRASES =
      Stream.of(
              "segment creation immediate",
              "segment creation deferred",
              "organization heap",
              "organization index",
              "enable row movement",
              "disable row movement",
              "row store",
              "column store",
              "for oltp",
              "for query",
              "for archive",
              "for all operations",
              "for direct_load operations",
              "no inmemory",
              "compute statistics",
              "return as value",
              "return as locator")
          .map(phrase -> phrase.split(" "))
          .toList();

  private final Tokens tokens;

  OracleStorage(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Passes over all such clauses that come next, and returns whether there were any. */
  @CanIgnoreReturnValue
  boolean skip() {
    boolean any = false;
    while (clause()) {
      any = true;
    }
    return any;
  }

  private boolean clause() {
    if (tokens.acceptAny("tablespace", "including")
        || (isBinary(tokens.peek(2)) && tokens.accept("default", "collation"))) {
      tokens.next();
    } else if (tokens.at("lob", "(") || tokens.at("nested", "table") || tokens.at("varray")) {
      columnStore();
    } else if (tokens.at("column") && tokens.peek(2).is("not") && tokens.accept("column")) {
      tokens.identifier();
      tokens.expect("not", "substitutable", "at", "all", "levels");
    } else if (tokens.accept("store", "in")) {
      tokens.skipParentheses();
    } else if (tokens.atAny(WORDS) && !tokens.peek(1).is("=>")) {
      tokens.next();
      if (tokens.at(Token.Kind.INTEGER)) {
        tokens.next();
      }
      tokens.skipParentheses();
    } else {
      return PHRASES.stream().anyMatch(tokens::accept);
    }
    return true;
  }

  /** Whether a token names the one collation that there is. */
  static boolean isBinary(Token collation) {
    return Set.of("USING_NLS_COMP", "BINARY").contains(collation.text());
  }

  private void columnStore() {
    while (!tokens.accept("store", "as")) {
      tokens.next();
    }
    tokens.acceptAny("securefile", "basicfile");
    tokens.accept("lob");
    if (tokens.atName()
        && !tokens.atAny(WORDS)
        && !tokens.atAny(Set.of("tablespace", "partition"))) {
      tokens.name();
    }
    tokens.skipParentheses();
  }

  /** Passes over PARTITION BY and its partitions, if that comes next. */
  void skipPartitioning() {
    while (tokens.accept("partition", "by") || tokens.accept("subpartition", "by")) {
      skipMethod();
      tokens.skipParentheses();
    }
  }

  /** Passes over what follows PARTITION BY or SUBPARTITION BY, up to the list of partitions. */
  void skipMethod() {
    tokens.expectAny("range", "list", "hash", "reference", "system");
    tokens.skipParentheses();
    if (tokens.accept("interval")) {
      tokens.skipParentheses();
    }
    tokens.accept("automatic");
    if (tokens.acceptAny("partitions", "subpartitions")) {
      tokens.integer();
    }
    skip();
    if (tokens.accept("subpartition", "template")) {
      tokens.skipParentheses();
    }
  }
}
