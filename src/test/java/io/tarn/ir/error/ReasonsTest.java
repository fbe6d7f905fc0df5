package io.tarn.ir.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class ReasonsTest {
  private static String reason(Exception failure) {
    return GeneralError.STORAGE_FAILED.error("/a/b", failure).arguments().getLast();
  }

  @Test
  void anExceptionIsToldInWords() {
    assertThat(reason(new AccessDeniedException("/a/b"))).isEqualTo("permission denied");
    assertThat(reason(new NoSuchFileException("/a"))).isEqualTo("no such file or folder (/a)");
    assertThat(reason(new FileSystemException("/a/b", null, "Read-only file system")))
        .isEqualTo("read-only file system");
    assertThat(reason(new IOException("No space left on device")))
        .isEqualTo("no space left on device");
    assertThat(reason(new ClosedChannelException())).isEqualTo("closed channel error");
  }

  @Test
  void aWrapperGivesTheReasonOfItsCause() {
    IOException denied = new AccessDeniedException("/a/b");
    assertThat(reason(new UncheckedIOException(denied))).isEqualTo("permission denied");
    assertThat(reason(new UncheckedIOException("Failed to write", denied)))
        .isEqualTo("failed to write: permission denied");
  }
}
