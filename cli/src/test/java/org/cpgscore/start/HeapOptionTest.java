package org.cpgscore.start;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeapOptionTest {
  @ParameterizedTest
  @CsvSource({
    "4g, -Xmx1843m",
    "1.5G, -Xmx691m",
    "2 GiB, -Xmx921m",
    "2048mb, -Xmx921m",
    "8e+9, -Xmx3433m",
    "64m, -Xmx448m",
    "900t, -Xmx4000000m"
  })
  void derivesHeapLimitFromMemorySize(String memorySize, String expected) {
    assertThat(HeapOption.fromArguments("run", "--memory", memorySize)).contains(expected);
    assertThat(HeapOption.fromArguments("run", "--memory=" + memorySize)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--memory", "--memory=", "--memory=-4g", "--memory=4x", "--out=4g"})
  void ignoresAbsentOrMalformedMemorySize(String argument) {
    assertThat(HeapOption.fromArguments("run", argument)).isEmpty();
  }

  @Test
  void matchesPercentageAndMinimumOfJvmOptionsFile() throws IOException {
    String minHeapOption = HeapOption.fromArguments("--memory=1").orElseThrow();
    String percentageOption = HeapOption.fromArguments("--memory=100000m").orElseThrow();
    assertThat(Files.readAllLines(Path.of("../bin/jvm.options")))
        .contains(
            minHeapOption.replace("-Xmx", "-Xms"),
            percentageOption.replace("-Xmx", "-XX:MaxRAMPercentage=").replace("000m", ""));
  }
}
