package io.tarn.ir.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tarn.ir.schema.Schedule;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The moments that a cron expression names in a zone. When the clocks change it follows Vixie's
 * cron: a fixed time of day happens exactly once, and an expression whose minute or hour starts
 * with a star follows the wall clock.
 */
public final class CronTimes {
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *");

  private final ExecutionTime readings;
  private final ZoneRules rules;
  private final boolean isFixedTime;

  /** Throws IllegalArgumentException for an expression that is not valid. */
  public CronTimes(Schedule.Cron cron) {
    String written = cron.expression().strip().toLowerCase(Locale.ROOT);
    // To the parser, Sunday's name is 7, from which no range can start.
    List<String> fields =
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToList(
                NICKNAMES
                    .getOrDefault(written, written)
                    .replace("sun-sun", "0-0")
                    .replace("sun-", "0-"));
    this.readings =
        ExecutionTime.forCron(
            new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                .parse(String.join(" ", fields))
                .validate());
    this.rules = ZoneId.of(cron.zone()).getRules();
    this.isFixedTime = !fields.get(0).startsWith("*") && !fields.get(1).startsWith("*");
  }

  /** The first after a moment, both in milliseconds from 1970; null if there is none. */
  public @Nullable Long after(long millis) {
    Instant from = Instant.ofEpochSecond(Math.floorDiv(millis, 1000));
    ZoneOffset offset = rules.getOffset(from);
    ZoneOffsetTransition change = rules.nextTransition(from);
    while (readingAfter(LocalDateTime.ofInstant(from, offset)) instanceof LocalDateTime reading) {
      Instant moment = reading.toInstant(offset);
      if (change == null || moment.isBefore(change.getInstant())) {
        if (!isFixedTime || rules.getValidOffsets(reading).getFirst().equals(offset)) {
          return moment.toEpochMilli();
        }
        from = moment;
      } else if (isFixedTime && change.isGap() && reading.isBefore(change.getDateTimeAfter())) {
        return change.getInstant().toEpochMilli();
      } else {
        from = change.getInstant().minusSeconds(1);
        offset = change.getOffsetAfter();
        change = rules.nextTransition(change.getInstant());
      }
    }
    return null;
  }

  private @Nullable LocalDateTime readingAfter(LocalDateTime reading) {
    return readings
        .nextExecution(reading.atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime)
        .orElse(null);
  }
}
