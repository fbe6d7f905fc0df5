package io.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
  /** A file that went by two names would be loaded twice. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://acme.dfs.core.windows.net/lake/raw/a.csv",
        "https://ACME.blob.core.windows.net:443/lake//raw/a.csv",
        "abfss://lake@acme.dfs.core.windows.net/old/../raw/./a.csv"
      })
  void allSpellingsOfAFileHaveOneName(String url) {
    assertThat(Location.of(url).canonical())
        .isEqualTo("azure://acme.core.windows.net/lake/raw/a.csv");
  }
}
