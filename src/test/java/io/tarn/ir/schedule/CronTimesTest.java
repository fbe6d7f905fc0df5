package io.tarn.ir.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.schema.Schedule;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CronTimesTest {
  private static List<String> times(String expression, String zone, String from, int count) {
    CronTimes times = new CronTimes(new Schedule.Cron(expression, zone, true));
    return Stream.iterate(times.after(Instant.parse(from).toEpochMilli()), times::after)
        .limit(count)
        .map(millis -> Instant.ofEpochMilli(millis).toString())
        .toList();
  }

  @Test
  void aTimeThatTheClocksSkipComesWhenTheyJump() {
    assertThat(times("30 2 * * *", "Europe/Berlin", "2024-03-30T00:00:00Z", 3))
        .containsExactly("2024-03-30T01:30:00Z", "2024-03-31T01:00:00Z", "2024-04-01T00:30:00Z");
  }

  @Test
  void aTimeThatTheClocksRepeatComesOnce() {
    assertThat(times("30 2 * * *", "Europe/Berlin", "2024-10-26T12:00:00Z", 2))
        .containsExactly("2024-10-27T00:30:00Z", "2024-10-28T01:30:00Z");
  }

  @Test
  void anHourlyTimeStaysHourlyThroughBoth() {
    assertThat(times("15 * * * *", "Europe/Berlin", "2024-10-27T00:00:00Z", 3))
        .containsExactly("2024-10-27T00:15:00Z", "2024-10-27T01:15:00Z", "2024-10-27T02:15:00Z");
    assertThat(times("0 * * * *", "Europe/Berlin", "2024-03-30T23:30:00Z", 3))
        .containsExactly("2024-03-31T00:00:00Z", "2024-03-31T01:00:00Z", "2024-03-31T02:00:00Z");
  }

  @Test
  void eitherKindOfDayIsEnoughWhenBothAreGiven() {
    assertThat(times("0 0 13 * FRI", "UTC", "2024-02-08T00:00:00Z", 3))
        .containsExactly("2024-02-09T00:00:00Z", "2024-02-13T00:00:00Z", "2024-02-16T00:00:00Z");
  }

  @Test
  void aRangeMayStartOnSundayAndADayHasANickname() {
    assertThat(times("0 0 * * SUN-mon", "UTC", "2024-01-02T00:00:00Z", 3))
        .containsExactly("2024-01-07T00:00:00Z", "2024-01-08T00:00:00Z", "2024-01-14T00:00:00Z");
    assertThat(times("@daily", "+01:00", "2024-01-02T00:00:00Z", 1))
        .containsExactly("2024-01-02T23:00:00Z");
  }

  @Test
  void rareDaysSundaysAndRanges() {
    assertThat(times("0 6 29 2 *", "America/New_York", "2024-03-01T00:00:00Z", 1))
        .containsExactly("2028-02-29T11:00:00Z");
    assertThat(times("0 0 * * 0", "UTC", "2024-01-01T00:00:00Z", 2))
        .isEqualTo(times("0 0 * * 7", "UTC", "2024-01-01T00:00:00Z", 2))
        .startsWith("2024-01-07T00:00:00Z");
    assertThat(times("*/20 9-9 * * MON-FRI", "+05:30", "2024-01-05T04:00:00.5Z", 2))
        .containsExactly("2024-01-05T04:10:00Z", "2024-01-08T03:30:00Z");
  }
}
