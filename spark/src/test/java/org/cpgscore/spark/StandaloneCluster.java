package org.cpgscore.spark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * A standalone cluster on the loopback address, whose one worker starts two executor processes. It
 * runs the Spark of {@code SPARK_HOME}, or else the jars that the build copies to {@code
 * target/spark-home}.
 */
final class StandaloneCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private static final Duration LOG_TIMEOUT = Duration.ofMinutes(5);

  private final Path sparkHome =
      Path.of(System.getenv().getOrDefault("SPARK_HOME", "target/spark-home")).toAbsolutePath();
  private final Path directory;
  private final String masterUrl;
  private final List<Process> processes = new ArrayList<>();
  private final Process worker;

  StandaloneCluster(Path directory) throws IOException, InterruptedException {
    this.directory = directory;
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
      port = socket.getLocalPort();
    }
    masterUrl = "spark://" + HOST + ":" + port;
    Path log = directory.resolve("master.log");
    Process master =
        startProcess(
            log,
            "-Dspark.master.rest.enabled=false org.apache.spark.deploy.master.Master --webui-port 0"
                + " --host "
                + HOST
                + " --port "
                + port,
            List.of());
    waitForLogText(master, log, "ALIVE");
    worker =
        startProcess(
            directory.resolve("worker.log"),
            "org.apache.spark.deploy.worker.Worker --webui-port 0 --cores 2 --memory 2g --host "
                + HOST,
            List.of("--work-dir", directory.resolve("work").toString(), masterUrl));
  }

  /** Submits the packaged program. */
  Process submitApplication(Path log, List<String> applicationArguments) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("--conf", "spark.cpgscore.scratch=" + getScratchDirectory()));
    arguments.add(Path.of("target/cpgscore-spark.jar").toAbsolutePath().toString());
    arguments.addAll(applicationArguments);
    return startProcess(
        log,
        String.join(
            " --conf ",
            "org.apache.spark.deploy.SparkSubmit --master " + masterUrl,
            "spark.executor.cores=1",
            "spark.cores.max=2",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.ui.enabled=false",
            "spark.log.level=INFO",
            "spark.driver.host=" + HOST),
        arguments);
  }

  Path getScratchDirectory() {
    return directory.resolve("scratch");
  }

  List<ProcessHandle> listExecutors() {
    return worker.children().toList();
  }

  /**
   * Waits until {@code log} contains {@code text}; fails on timeout or if {@code process} exits.
   */
  static void waitForLogText(Process process, Path log, String text)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(LOG_TIMEOUT);
    while (!Files.readString(log).contains(text)) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new AssertionError("No \"" + text + "\" in:\n" + Files.readString(log));
      }
      Thread.sleep(50);
    }
  }

  private Process startProcess(Path log, String spaceSeparatedArguments, List<String> arguments)
      throws IOException {
    String javaHome = System.getProperty("java.home");
    List<String> command =
        new ArrayList<>(List.of(javaHome + "/bin/java", "-Xmx1g", "-XX:+UseSerialGC"));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-cp", sparkHome + "/jars/*"));
    command.addAll(List.of(spaceSeparatedArguments.split(" ")));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                javaHome,
                "SPARK_HOME",
                sparkHome.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                HOST,
                "SPARK_LOCAL_HOSTNAME",
                HOST,
                "SPARK_LOCAL_DIRS",
                directory.toString()));
    processes.add(builder.start());
    return processes.getLast();
  }

  @Override
  public void close() {
    List<ProcessHandle> handles = new ArrayList<>(listExecutors());
    processes.forEach(process -> handles.add(process.toHandle()));
    handles.forEach(ProcessHandle::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
  }
}
