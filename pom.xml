<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.cpgscore</groupId>
  <artifactId>cpgscore-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>cpgscore</name>
  <description>Builds, applies and evaluates DNA methylation risk scores from EWAS summary statistics.</description>
  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>cli</module>
    <module>benchmarks</module>
    <module>lint</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <jvm.options>--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED</jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
              <!-- Else a Maven that runs on this JDK would leave the linters to the java on the PATH. -->
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <fork>true</fork>
          <compilerArgs>
            <arg>--add-modules=jdk.incubator.vector</arg>
            <!-- Plain StringBuilder code starts faster than invokedynamic concatenation. -->
            <arg>-XDstringConcat=inline</arg>
            <arg>-J-XX:+UseSerialGC</arg>
            <arg>-J-XX:TieredStopAtLevel=1</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>${jvm.options} -XX:+UseSerialGC</argLine>
          <workingDirectory>${project.basedir}</workingDirectory>
          <environmentVariables>
            <CPGSCORE_CACHE>${project.build.directory}/test-cache</CPGSCORE_CACHE>
            <no_proxy>127.0.0.1</no_proxy>
          </environmentVariables>
          <properties>
            <configurationParameters>
              jqwik.database = ${project.build.directory}/jqwik-database
              jqwik.reporting.onlyfailures = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- What ./cpgscore builds: no tests or checks, in a folder of its own. -->
    <profile>
      <id>launcher</id>
      <activation>
        <property>
          <name>launcher</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
      <build>
        <directory>${project.basedir}/target/launcher</directory>
      </build>
    </profile>

    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>6.1.3</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.assertj</groupId>
          <artifactId>assertj-core</artifactId>
          <version>3.27.7</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>net.jqwik</groupId>
          <artifactId>jqwik</artifactId>
          <version>1.9.3</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.junit</groupId>
            <artifactId>junit-bom</artifactId>
            <version>6.1.3</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>2.53.0</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>0.14.4</version>
                    </path>
                  </annotationProcessorPaths>
                  <compilerArgs combine.children="append">
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                    <!-- Records of primitive arrays are how data travel here; none is compared or hashed. -->
                    <arg>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true -XepOpt:NullAway:ExcludedFieldAnnotations=picocli.CommandLine.Option,picocli.CommandLine.Parameters,picocli.CommandLine.Mixin,picocli.CommandLine.Spec,picocli.CommandLine.ParentCommand -Xep:ArrayRecordComponent:OFF -Xep:UnusedVariable:ERROR -Xep:UnusedMethod:ERROR</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                    <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                    <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Spark weighs 300 MB, so its module is built only when asked for. -->
    <profile>
      <id>spark</id>
      <modules>
        <module>spark</module>
      </modules>
    </profile>

    <!-- OpenBLAS is fetched for this platform alone; -Dnative.platform picks another. -->
    <profile>
      <id>linux-x86_64</id>
      <activation><os><name>linux</name><arch>amd64</arch></os></activation>
      <properties><native.platform>linux-x86_64</native.platform></properties>
    </profile>
    <profile>
      <id>linux-arm64</id>
      <activation><os><name>linux</name><arch>aarch64</arch></os></activation>
      <properties><native.platform>linux-arm64</native.platform></properties>
    </profile>
    <profile>
      <id>macosx-x86_64</id>
      <activation><os><family>mac</family><arch>x86_64</arch></os></activation>
      <properties><native.platform>macosx-x86_64</native.platform></properties>
    </profile>
    <profile>
      <id>macosx-arm64</id>
      <activation><os><family>mac</family><arch>aarch64</arch></os></activation>
      <properties><native.platform>macosx-arm64</native.platform></properties>
    </profile>
    <profile>
      <id>windows-x86_64</id>
      <activation><os><family>windows</family><arch>amd64</arch></os></activation>
      <properties><native.platform>windows-x86_64</native.platform></properties>
    </profile>
  </profiles>
</project>
