package io.tarn.engine;

import io.tarn.storage.ObjectServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Trino: a coordinator, and a worker unless the coordinator does the work too. */
public final class TrinoServer extends EngineServer {
  private final int port;

  public TrinoServer(Setup setup, int port) throws IOException {
    super(setup);
    this.port = port;
    Process coordinator =
        node(
            "coordinator",
            port,
            """
            coordinator=true
            node-scheduler.include-coordinator=%s
            query-manager.required-workers-max-wait=30s
            query.max-history=20
            query.min-expire-age=10s
            web-ui.enabled=false
            """
                .formatted(!setup.distributed()));
    Process worker =
        setup.distributed() ? node("worker", freePort(), "coordinator=false\n") : coordinator;
    awaitLine(coordinator, "SERVER STARTED");
    awaitLine(worker, "SERVER STARTED");
  }

  @Override
  public String url() {
    return "jdbc:trino://127.0.0.1:" + port + "/main?user=tarn";
  }

  private Process node(String name, int ownPort, String role) throws IOException {
    Path trino = installed("servers/trino");
    Path etc = setup.folder().resolve(name).resolve("etc");
    Files.writeString(
        Files.createDirectories(etc.resolve("catalog")).resolve("main.properties"), catalog());
    Path configuration =
        Files.writeString(
            etc.resolve("config.properties"),
            role
                + """
                node.environment=tarn
                node.id=%s
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%d
                http-server.log.enabled=false
                discovery.uri=http://127.0.0.1:%d
                plugin.dir=%s
                catalog.management=dynamic
                """
                    .formatted(name, ownPort, port, trino.resolve("plugin")));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(setup.javaOptions());
    command.addAll(
        List.of(
            "-XX:+UseG1GC",
            "-XX:+EnableDynamicAgentLoading",
            "-Djdk.attach.allowAttachSelf=true",
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dconfig=" + configuration,
            "-cp",
            trino.resolve("lib") + "/*",
            "io.trino.server.TrinoServer"));
    return launch(name, command, Map.of());
  }

  private String catalog() {
    return """
    connector.name=iceberg
    iceberg.catalog.type=jdbc
    iceberg.jdbc-catalog.catalog-name=main
    iceberg.jdbc-catalog.driver-class=org.postgresql.Driver
    iceberg.jdbc-catalog.connection-url=%s
    iceberg.jdbc-catalog.default-warehouse-dir=file://%s
    fs.native-local.enabled=true
    local.location=/
    fs.native-s3.enabled=true
    s3.endpoint=%s
    s3.region=us-east-1
    s3.path-style-access=true
    s3.aws-access-key=tarn
    s3.aws-secret-key=%s
    """
        .formatted(setup.catalog(), setup.warehouse(), setup.store(), ObjectServer.KEY);
  }
}
