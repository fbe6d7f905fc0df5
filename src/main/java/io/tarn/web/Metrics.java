package io.tarn.web;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.management.UnixOperatingSystemMXBean;
import io.tarn.ir.session.Activity;
import io.tarn.web.call.Errands;
import io.tarn.web.call.Verdict;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.core5.http.HttpStatus;

/** Counts what the door does, and tells it with the server's state in Prometheus's text format. */
final class Metrics {
  private static final double[] BOUNDS = {
    0.001, 0.01, 0.1, 1, 10, 60, 600, Double.POSITIVE_INFINITY
  };

  private final Map<Answered, LongAdder> requests = new ConcurrentHashMap<>();
  private final Map<Verdict.State, LongAdder> calls = new ConcurrentHashMap<>();
  private final List<LongAdder> withinBounds =
      Stream.generate(LongAdder::new).limit(BOUNDS.length).toList();
  private final DoubleAdder callSeconds = new DoubleAdder();

  private record Answered(String route, int status) {}

  void answered(String route, int status) {
    requests.computeIfAbsent(new Answered(route, status), _ -> new LongAdder()).increment();
  }

  void called(Verdict verdict, double milliseconds) {
    calls.computeIfAbsent(verdict.state(), _ -> new LongAdder()).increment();
    callSeconds.add(milliseconds / 1000);
    for (int i = BOUNDS.length - 1; i >= 0 && milliseconds / 1000 <= BOUNDS[i]; i--) {
      withinBounds.get(i).increment();
    }
  }

  List<Endpoint> routes(Errands errands, String version) {
    return List.of(
        Endpoint.open("GET", "/health", Metrics::health),
        Endpoint.guarded("GET", "/metrics", request -> report(request, errands, version)));
  }

  private static void health(Request request) throws IOException {
    boolean isWell = request.visit().isHomeUsable();
    request
        .response()
        .json(
            isWell ? HttpStatus.SC_OK : HttpStatus.SC_SERVICE_UNAVAILABLE,
            Map.of("status", isWell ? "ok" : "metastore_unreachable"));
  }

  private void report(Request request, Errands errands, String version) throws IOException {
    List<Activity> activities =
        errands.inspect(
            request.visit(),
            request.account(),
            null,
            null,
            inspector -> {
              if (!inspector.maySeeServerState()) {
                throw Refusal.forbidden(
                    "not_permitted", "The metrics need the permission VIEW SERVER STATE.");
              }
              return inspector.sessions();
            });
    Page page = new Page();
    page.family("tarn_build_info", "gauge", "The version that is running.")
        .add("version=\"" + version + "\"", 1);
    page.family("tarn_sessions", "gauge", "Open sessions, this request's own included.");
    activities.stream()
        .collect(
            Collectors.groupingBy(
                each -> "door=\"%s\",state=\"%s\"".formatted(each.peer().door(), each.state()),
                TreeMap::new,
                Collectors.counting()))
        .forEach(page::add);
    page.family("tarn_sessions_limit", "gauge", "How many sessions may be open.")
        .add("", request.visit().limits().connections());
    addCounts(page);
    addProcess(page);
    request
        .response()
        .send(
            HttpStatus.SC_OK,
            "text/plain; version=0.0.4; charset=utf-8",
            page.text.toString().getBytes(StandardCharsets.UTF_8));
  }

  private void addCounts(Page page) {
    page.family("tarn_http_requests_total", "counter", "HTTP requests that have been answered.");
    requests.forEach((kind, count) ->
        page.add("route=\"%s\",status=\"%s\"".formatted(kind.route(), kind.status()), count));
    page.family("tarn_http_calls_total", "counter", "Calls of SQL over HTTP that have ended.");
    calls.forEach((state, count) -> page.add("state=\"" + state.word() + "\"", count));
    page.family("tarn_http_call_seconds", "histogram", "How long those calls took.");
    for (int i = 0; i < BOUNDS.length; i++) {
      page.add(
          "_bucket",
          "le=\"" + (i == BOUNDS.length - 1 ? "+Inf" : BOUNDS[i]) + "\"",
          withinBounds.get(i));
    }
    page.add("_sum", "", callSeconds);
    page.add("_count", "", withinBounds.getLast());
  }

  private static void addProcess(Page page) {
    Runtime runtime = Runtime.getRuntime();
    page.family("jvm_heap_used_bytes", "gauge", "The Java heap in use.")
        .add("", runtime.totalMemory() - runtime.freeMemory());
    page.family("jvm_heap_max_bytes", "gauge", "The limit on the Java heap.")
        .add("", runtime.maxMemory());
    page.family("jvm_threads", "gauge", "Live Java threads.")
        .add("", ManagementFactory.getThreadMXBean().getThreadCount());
    page.family("process_start_time_seconds", "gauge", "When the server started.")
        .add("", ManagementFactory.getRuntimeMXBean().getStartTime() / 1000);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
      page.family("process_open_fds", "gauge", "Open files and sockets.")
          .add("", system.getOpenFileDescriptorCount());
      page.family("process_cpu_seconds_total", "counter", "Processor time used.")
          .add("", system.getProcessCpuTime() / 1e9);
    }
  }

  /** Samples belong to the family that was last begun. */
  private static final class Page {
    private final StringBuilder text = new StringBuilder();
    private String family = "";

    @CanIgnoreReturnValue
    Page family(String name, String type, String help) {
      family = name;
      text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(name, help, type));
      return this;
    }

    void add(String labels, Number value) {
      add("", labels, value);
    }

    void add(String suffix, String labels, Number value) {
      text.append(family)
          .append(suffix)
          .append(labels.isEmpty() ? "" : "{" + labels + "}")
          .append(' ')
          .append(value)
          .append('\n');
    }
  }
}
