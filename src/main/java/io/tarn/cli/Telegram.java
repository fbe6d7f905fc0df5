package io.tarn.cli;

import java.util.List;
import java.util.stream.Stream;

/**
 * A message between an attached command and its server. The server formats results and errors with
 * the command's own classes, so only text travels.
 *
 * <pre>
 * command                                    server
 * HELLO challenge                         -> HELLO signature, challenge
 * HELLO signature
 * OPEN dialect, variables...              -> DONE
 * RUN script, options                     -> SAY and PRINT, any number; DONE succeeded
 *   PRINTED whether it could, for each PRINT
 *   CANCEL; PROGRESS                      -> PROGRESS fraction
 * IS_COMPLETE text; COMPLETIONS text, at  -> DONE answers...
 * BACK_UP folder                          -> DONE succeeded, lines...
 * </pre>
 *
 * <p>DONE starts with the session's dialect, and whether it has a transaction. ENDED or FAULT can
 * come in its place.
 */
record Telegram(Kind kind, List<String> parts) {
  static final String COMMAND = "command";
  static final String SERVER = "server";

  enum Kind {
    HELLO,
    OPEN,
    RUN,
    SAY,
    /** Its text has a character for each byte. */
    PRINT,
    PRINTED,
    CANCEL,
    PROGRESS,
    IS_COMPLETE,
    COMPLETIONS,
    BACK_UP,
    DONE,
    ENDED,
    FAULT
  }

  static Telegram of(Kind kind, Object... parts) {
    return new Telegram(kind, Stream.of(parts).map(String::valueOf).toList());
  }

  Telegram with(List<String> more) {
    return new Telegram(kind, Stream.concat(parts.stream(), more.stream()).toList());
  }

  String text(int index) {
    return parts.get(index);
  }

  boolean flag(int index) {
    return Boolean.parseBoolean(text(index));
  }

  List<String> from(int index) {
    return parts.subList(index, parts.size());
  }
}
