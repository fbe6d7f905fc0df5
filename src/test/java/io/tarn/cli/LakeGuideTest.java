package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/lake-guide.md as a reader would: writes its files, runs its SQL, and compares its
 * results.
 */
class LakeGuideTest {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?ms)(?:^`([^`\\n]+)`\\n)?^```(\\w*)\\n(.*?)^```\\n(?:```result\\n(.*?)^```\\n)?");

  @Test
  void theGuideGivesWhatItShows(@TempDir Path user) throws Exception {
    String page = Files.readString(Path.of("docs/lake-guide.md"));
    String mount =
        "https://acme.dfs.core.windows.net/lake=" + Files.createDirectory(user.resolve("lake"));
    int results = 0;
    for (Matcher block = BLOCK.matcher(page); block.find(); ) {
      if (block.group(1) != null) {
        Path file = user.resolve(block.group(1));
        MoreFiles.createParentDirectories(file);
        Files.writeString(file, block.group(3));
      } else if (block.group(2).equals("sql")) {
        Invocation done =
            Invocation.withInput(
                user, block.group(3), "run", "--mount", mount, "--format", "csv", "-");
        assertThat(done.status()).as(done.err()).isZero();
        assertThat(done.out()).isEqualTo(Objects.toString(block.group(4), ""));
        results += block.group(4) == null ? 0 : 1;
      }
    }
    assertThat(results).isPositive().isEqualTo(page.lines().filter("```result"::equals).count());
  }
}
