package io.tarn.syntax.script;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.Source;
import io.tarn.syntax.plsql.Plsql;
import io.tarn.syntax.plsql.PlsqlScript;
import io.tarn.syntax.token.Excerpts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One file of a SQL*Plus script, cut into commands, which take a line, and statements. */
final class SqlPlusFile {
  /** Stands for the name of a line that is neither a command nor a statement. */
  static final String UNKNOWN = "unknown";

  private static final List<String> COMMANDS =
      Abbreviations.list(
          "acc[ept] bre[ak] bti[tle] cl[ear] col[umn] comp[ute] conn[ect] def[ine] desc[ribe] disc[onnect] exec[ute] exit"
              + " ho[st] pau[se] pri[nt] pro[mpt] quit rem[ark] repf[ooter] reph[eader] set sho[w] spo[ol] sta[rt]"
              + " timi[ng] tti[tle] undef[ine] var[iable] whenever");
  private static final Pattern START =
      Pattern.compile("(@@?|!|[A-Za-z]++(?![\\w$#]))[ \\t]*+(\\w*+)");
  private static final Pattern SLASH_LINE = Pattern.compile("/[ \\t\\r]*+(\\n|\\z)");
  private static final Pattern CONTINUED = Pattern.compile("(?<!-)-[ \\t\\r]*+\\z");

  private final Source source;
  private final StatementScript statements;
  private final Excerpts lines;

  /**
   * A command by its whole name in lower case, with the rest of its line; or with no name, a
   * statement.
   */
  record Piece(@Nullable String command, Source text) {}

  SqlPlusFile(Source source) {
    this.source = source;
    this.statements = new StatementScript(source, PlsqlScript::nextStatement);
    this.lines = new Excerpts(source, 0);
  }

  Source rest() {
    return statements.rest();
  }

  /** Null at the end. */
  @Nullable Piece next() {
    int start = afterComments(statements.offset());
    Matcher words = START.matcher(source.text()).region(start, source.text().length());
    if (words.lookingAt() && commandOf(words.group(1), words.group(2)) instanceof String command) {
      return new Piece(command, line(words.end(1), !command.equals("remark")));
    }
    if (words.lookingAt() && isStray(start)) {
      return new Piece(UNKNOWN, line(start, false));
    }
    return statements.next().map(batch -> new Piece(null, batch.source())).orElse(null);
  }

  /**
   * Whether a line starts no statement, and so is one that SQL*Plus reports and passes over. One
   * that ends as a statement does was meant as one, and is left to fail.
   */
  private boolean isStray(int start) {
    String text = source.text();
    int end = text.indexOf('\n', start);
    int next = end < 0 ? -1 : CharMatcher.whitespace().negate().indexIn(text, end);
    if (next < 0 || text.charAt(next) == '/' || text.indexOf(';', start, end) >= 0) {
      return false;
    }
    return !Plsql.startsStatement(new Source(source.name(), text.substring(start, end)));
  }

  /** SET and SHOW also start statements of SQL. */
  private static @Nullable String commandOf(String first, String second) {
    String command =
        Character.isLetter(first.charAt(0)) ? Abbreviations.find(COMMANDS, first) : first;
    boolean isSql =
        ("set".equals(command) && SqlPlus.optionNamed(second) == null)
            || ("show".equals(command)
                && Abbreviations.find(List.of("err[ors]", "user", "con_name"), second) == null);
    return isSql ? null : command;
  }

  /** A hyphen at the end of a line continues it. */
  private Source line(int start, boolean mayContinue) {
    String text = source.text();
    StringBuilder line = new StringBuilder();
    int at = start;
    for (boolean goesOn = true; goesOn && at < text.length(); ) {
      int end = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
      Matcher hyphen = CONTINUED.matcher(text).region(at, end);
      goesOn = mayContinue && hyphen.find();
      line.append(text, at, goesOn ? hyphen.start() : end).append(goesOn ? "\n" : "");
      at = Math.min(end + 1, text.length());
    }
    statements.skipTo(at);
    return new Source(source.name(), line.toString().strip(), lines.lineAt(start));
  }

  /** Passes over blanks, comments, and the ends of the statement before. */
  private int afterComments(int from) {
    String text = source.text();
    int at = from;
    while (at < text.length()) {
      String end = text.startsWith("--", at) ? "\n" : text.startsWith("/*", at) ? "*/" : null;
      if (end != null && text.indexOf(end, at + 2) >= 0) {
        at = text.indexOf(end, at + 2) + end.length();
      } else if (text.charAt(at) <= ' '
          || ";\ufeff".indexOf(text.charAt(at)) >= 0
          || SLASH_LINE.matcher(text).region(at, text.length()).lookingAt()) {
        at++;
      } else {
        break;
      }
    }
    return at;
  }
}
