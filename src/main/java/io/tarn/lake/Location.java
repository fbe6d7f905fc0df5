package io.tarn.lake;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A URL or path, split so that all spellings of one place have the same parts. The first part is
 * its host or drive.
 */
public record Location(List<String> parts) {
  /** Starts the host of an Azure account, as in {@code azure://account.core.windows.net}. */
  public static final String AZURE = "azure://";

  public static final String S3 = "s3://";
  static final String FILE = "file://";

  private static final Pattern AZURE_BY_HOST =
      Pattern.compile(
          "(?i)(?:https?|abs|adls)://([^./@]+)\\.(?:dfs|blob)\\.([^/]+?)(?::443)?(?:/|\\z)(.*)",
          Pattern.DOTALL);
  private static final Pattern AZURE_BY_CONTAINER =
      Pattern.compile(
          "(?i)(?:abfss?|wasbs?|abs|adls)://([^@/]+)@([^./]+)\\.(?:dfs|blob)\\.([^/]+)/?(.*)",
          Pattern.DOTALL);
  private static final Pattern URL =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+://)([^/]*)/?(.*)", Pattern.DOTALL);
  private static final Pattern WINDOWS =
      Pattern.compile("[A-Za-z]:(?:[\\\\/].*)?|\\\\\\\\.*", Pattern.DOTALL);

  public static Location of(String written) {
    Matcher byHost = AZURE_BY_HOST.matcher(written);
    Matcher byContainer = AZURE_BY_CONTAINER.matcher(written);
    Matcher url = URL.matcher(written);
    if (byHost.matches()) {
      return of(AZURE + byHost.group(1) + "." + byHost.group(2), byHost.group(3));
    } else if (byContainer.matches()) {
      return of(
          AZURE + byContainer.group(2) + "." + byContainer.group(3),
          byContainer.group(1) + "/" + byContainer.group(4));
    } else if (isWindows(written)) {
      return of("windows", written.replace('\\', '/'));
    } else if (url.matches()) {
      // Hadoop has other names for S3.
      return of(
          (url.group(1).matches("(?i)s3[an]://") ? S3 : url.group(1)) + url.group(2), url.group(3));
    }
    return written.startsWith("file:/")
        ? of(FILE, written.substring("file:".length()))
        : of(written.startsWith("/") ? FILE : "", written);
  }

  private static Location of(String host, String path) {
    return new Location(
        Stream.concat(
                Stream.of(host.toLowerCase(Locale.ROOT)),
                Splitter.on('/').omitEmptyStrings().splitToStream(path))
            .toList());
  }

  static boolean isWindows(String written) {
    return WINDOWS.matcher(written).matches();
  }

  public boolean isWindows() {
    return host().equals("windows");
  }

  public String host() {
    return parts.getFirst();
  }

  /** The parts that lead from here to another place; null if it is not here or below. */
  public @Nullable List<String> wayTo(Location other, boolean ignoresCase) {
    boolean covers =
        parts.size() <= other.parts.size()
            && IntStream.range(0, parts.size())
                .allMatch(i ->
                    ignoresCase
                        ? parts.get(i).equalsIgnoreCase(other.parts.get(i))
                        : parts.get(i).equals(other.parts.get(i)));
    return covers ? other.parts.subList(parts.size(), other.parts.size()) : null;
  }

  /** The one text that all spellings of the place share. */
  public String canonical() {
    List<String> direct = new ArrayList<>();
    for (String part : parts) {
      if (part.equals("..") && direct.size() > 1) {
        direct.removeLast();
      } else if (!part.equals(".")) {
        direct.add(part);
      }
    }
    String text = String.join("/", direct);
    return isWindows() ? text.toLowerCase(Locale.ROOT) : text;
  }
}
