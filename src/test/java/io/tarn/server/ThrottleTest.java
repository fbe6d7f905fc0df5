package io.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final InetAddress CLIENT = InetAddress.ofLiteral("2001:db8::1");

  private Duration now = Duration.ZERO;
  private final Throttle throttle = new Throttle(Duration.ofSeconds(1), () -> now.toNanos());

  private List<Duration> fail(int times) {
    return Stream.generate(() -> throttle.delay(CLIENT, "ann", true)).limit(times).toList();
  }

  @Test
  void failuresPastTenWaitTheirTurnAndAreThenRefused() {
    assertThat(fail(10)).containsOnly(Duration.ZERO);
    assertThat(fail(5))
        .extracting(wait -> wait == null ? null : wait.toSeconds())
        .containsExactly(1L, 2L, 3L, 4L, null);
    assertThat(throttle.delay(CLIENT, "ann", false)).isNull();
    now = Duration.ofSeconds(14);
    assertThat(fail(10)).containsOnly(Duration.ZERO);
  }

  @Test
  void aRightPasswordWaitsAsLongAndForgivesNothing() {
    fail(10);
    assertThat(throttle.delay(CLIENT, "ann", false)).hasSeconds(1);
    assertThat(throttle.delay(CLIENT, "ann", false)).hasSeconds(1);
    assertThat(throttle.delay(CLIENT, "ann", true)).hasSeconds(1);
  }

  @Test
  void onlyTheSameNameFromTheSameNetworkIsSlowed() {
    fail(10);
    assertThat(throttle.delay(InetAddress.ofLiteral("2001:db8::2"), "ANN", false)).hasSeconds(1);
    assertThat(throttle.delay(InetAddress.ofLiteral("2001:db8:1::1"), "ann", false)).isZero();
    assertThat(throttle.delay(CLIENT, "bob", false)).isZero();
  }
}
