package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.ScriptEncoding;
import io.tarn.ir.error.Source;
import io.tarn.session.OtherDialects;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** SQL to run, and the folder in which the files that it includes are looked for. */
record Script(Source source, Path folder) {
  static final int MAX_BYTES = 1 << 28;

  /** SQL that comes from no file. */
  static Script typed(String name, String text) {
    return new Script(new Source(name, text), Path.of("").toAbsolutePath());
  }

  static Script read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Path folder = Objects.requireNonNull(file.toAbsolutePath().resolveSibling("."));
      return new Script(decode(file.toString(), in), folder.normalize());
    } catch (IOException problem) {
      throw WrongCall.cannotUse(file, problem);
    }
  }

  static Script read(String name, InputStream in) {
    try {
      return typed(name, decode(name, in).text());
    } catch (IOException problem) {
      throw WrongCall.cannotUse(name, problem);
    }
  }

  /** For a script that has failed: whether the call only lacks a {@code --dialect}. */
  Optional<String> dialectHint(Call call) {
    List<Dialect> others =
        call.has(Flag.DIALECT)
            ? List.of()
            : OtherDialects.of(call.dialect(), source, folder, call.variables());
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(
            others.stream()
                .map(other -> Flag.DIALECT + " " + other.id())
                .collect(
                    Collectors.joining(
                        " or ",
                        "The script was read as " + call.dialect().id() + ", but it parses with ",
                        ".")));
  }

  private static Source decode(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new IOException("A script can have at most " + (MAX_BYTES >> 20) + " MiB");
    }
    return ScriptEncoding.decode(name, bytes);
  }
}
