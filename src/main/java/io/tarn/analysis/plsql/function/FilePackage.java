package io.tarn.analysis.plsql.function;

import com.google.common.base.Splitter;
import io.tarn.analysis.plsql.loader.DirectoryFile;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** UTL_FILE, for text. A directory is a data source. */
public final class FilePackage {
  public static final Type.Row HANDLE =
      new Type.Row(
          List.of(new Type.Field("ID", Type.Int.INT32)), new Type.Named(0, "UTL_FILE.FILE_TYPE"));

  /** In the order of their numbers. */
  private static final List<String> EXCEPTIONS =
      Splitter.on(' ')
          .splitToList(
              "invalid_path invalid_mode invalid_filehandle invalid_operation read_error write_error internal_error invalid_maxlinesize invalid_filename access_denied invalid_offset delete_failed rename_failed");

  private static final int FIRST_NUMBER = 29_280;
  private static final int USUAL_LINE = 1024;
  private static final int LONGEST_LINE = 32_767;
  private static final int MOST_OPEN = 50;
  private static final int BLOCK_BYTES = 4096;
  private static final String KEY = "\0open files";

  /** Those of one connection, by their numbers. */
  private static final class Files {
    private final Map<Long, OpenFile> open = new LinkedHashMap<>();
    private long last;

    static Files of(SessionState session) {
      return (Files) session.context().computeIfAbsent(KEY, _ -> new Files());
    }

    OpenFile get(@Nullable Object number) {
      if (open.get(number) instanceof OpenFile file) {
        return file;
      }
      throw OracleError.INVALID_FILE_HANDLE.error();
    }
  }

  private FilePackage() {}

  /** Takes a full name in lower case; 0 unless it is one of the package's exceptions. */
  public static int exceptionNumber(String name) {
    int place =
        name.startsWith("utl_file.")
            ? EXCEPTIONS.indexOf(name.substring("utl_file.".length()))
            : -1;
    return place < 0 ? 0 : FIRST_NUMBER + place;
  }

  static void define(Declarations all) {
    all.function(
        "utl_file.fopen(location, filename, open_mode, max_linesize?)",
        call ->
            effect(call, FilePackage::open)
                .call(HANDLE, call.text(0), call.text(1), call.text(2), call.count(3, USUAL_LINE)));
    all.function(
        "utl_file.is_open(file)",
        call ->
            effect(call, (session, a) -> Files.of(session).open.containsKey(a[0]))
                .call(Type.Simple.BOOLEAN, number(call)));
    all.procedure("utl_file.put(file, buffer)", call -> put(call, call.text(1)));
    all.procedure(
        "utl_file.put_line(file, buffer, autoflush?)",
        call ->
            put(call, FilledTexts.CONCATENATE.call(Type.VARCHAR, call.text(1), Expr.string("\n"))));
    ScalarFunction lineEnds =
        ScalarFunction.of("line_ends", a -> "\n".repeat(Math.clamp((Long) a[0], 0, LONGEST_LINE)));
    all.procedure(
        "utl_file.new_line(file, lines?)",
        call -> put(call, lineEnds.call(Type.VARCHAR, call.count(1, 1))));
    ScalarFunction format = ScalarFunction.of("putf", FilePackage::formatted);
    all.procedure(
        "utl_file.putf(file, format, arg1?, arg2?, arg3?, arg4?, arg5?)",
        call ->
            put(
                call,
                new Expr.Call(
                    format,
                    IntStream.rangeClosed(1, 6).mapToObj(call::textOrEmpty).toList(),
                    Type.VARCHAR)));
    all.procedure(
        "utl_file.get_line(file, buffer, len?)",
        call ->
            call.set(
                1,
                effect(
                        call,
                        (session, a) ->
                            Files.of(session)
                                .get(a[0])
                                .readLine(a[1] instanceof Long wanted ? wanted : Long.MAX_VALUE))
                    .call(Type.VARCHAR, number(call), call.count(2))));
    // What is written is stored when the call ends at the latest, so that a flush for each line
    // costs nothing.
    all.procedure("utl_file.fflush(file)", call -> put(call, Expr.string("")));
    all.procedure(
        "utl_file.fclose(file)",
        call -> call.set(0, effect(call, FilePackage::close).call(HANDLE, number(call))));
    all.procedure(
        "utl_file.fclose_all()",
        call -> new Command.Evaluate(effect(call, FilePackage::closeAll).call(Type.Simple.NULL)));
    all.procedure(
        "utl_file.fgetattr(location, filename, fexists, file_length, block_size)",
        FilePackage::attributes);
  }

  private static SessionFunction effect(Given call, SessionFunction.SessionBody body) {
    return new SessionFunction(call.name(), true, true, body);
  }

  private static Expr number(Given call) {
    if (!call.get(0).type().equals(HANDLE)) {
      throw Heading.misused(call.name());
    }
    return Composites.field(call.get(0), 0);
  }

  private static Object open(SessionState session, @Nullable Object[] a) {
    String mode = Objects.toString(a[2], "").toLowerCase(Locale.ROOT);
    long longestLine = a[3] instanceof Long given ? given : USUAL_LINE;
    Files files = Files.of(session);
    if (mode.matches("[rwa]b")) {
      throw GeneralError.UNSUPPORTED.error("binary files in UTL_FILE");
    } else if (!mode.matches("[rwa]")) {
      throw OracleError.INVALID_FILE_MODE.error();
    } else if (longestLine < 1 || longestLine > LONGEST_LINE) {
      throw OracleError.INVALID_LINE_SIZE.error();
    } else if (files.open.size() == MOST_OPEN) {
      throw GeneralError.LIMIT_EXCEEDED.error("open files", MOST_OPEN);
    }
    OpenFile file = new OpenFile(session, current(session, a), mode, (int) longestLine);
    files.open.put(++files.last, file);
    return List.of(files.last);
  }

  /** The file that the first two arguments name, with all that has been written to it. */
  private static DirectoryFile current(SessionState session, @Nullable Object[] a) {
    Files.of(session).open.values().forEach(file -> file.store(session));
    return DirectoryFile.of(session, a[0], a[1], session.rights().actor());
  }

  private static Command put(Given call, Expr text) {
    return new Command.Evaluate(
        effect(
                call,
                (session, a) -> {
                  Files.of(session).get(a[0]).write(session, Objects.toString(a[1], ""));
                  return null;
                })
            .call(Type.Simple.NULL, number(call), text));
  }

  private static String formatted(Object[] a) {
    Iterator<Object> values = Arrays.asList(a).subList(1, a.length).iterator();
    return Pattern.compile("%s|\\\\n")
        .matcher((String) a[0])
        .replaceAll(found ->
            !found.group().equals("%s")
                ? "\n"
                : values.hasNext() ? Matcher.quoteReplacement((String) values.next()) : "");
  }

  private static @Nullable Object close(SessionState session, @Nullable Object[] a) {
    OpenFile file = Files.of(session).get(a[0]);
    Files.of(session).open.remove(a[0]);
    file.close(session);
    return null;
  }

  private static @Nullable Object closeAll(SessionState session, @Nullable Object[] none) {
    List.copyOf(Files.of(session).open.keySet())
        .forEach(number -> close(session, new Object[] {number}));
    return null;
  }

  private static Command attributes(Given call) {
    Expr length =
        effect(
                call,
                (session, a) -> current(session, a).read(session, path -> path.toFile().length()))
            .call(Type.Int.INT64, call.text(0), call.text(1));
    Expr exists = new Expr.Not(new Expr.IsNull(length));
    return new Command.Steps(
        Stream.of(
                call.set(2, exists),
                call.set(3, length),
                call.set(
                    4, Expr.choose(exists, Expr.integer(BLOCK_BYTES), Expr.nullOf(Type.Int.INT32))))
            .map(Deferred::of)
            .toList());
  }
}
