<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fault-tests</artifactId>
  <description>Tests only: the connectors under faults, at their limits, and under a fuzzer</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- The heap in which the limits must hold. Jobs run in processes of their own. -->
    <test.jvm.options>-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=UTC</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-kafka-table</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-csv-table</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>local-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-base</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-files</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Gives the script "fuzz" its class path. -->
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/fuzz.classpath</outputFile>
                  <!-- Jazzer reads every class on the path as it starts, in the same small heap. -->
                  <excludeClassifiers>tests</excludeClassifiers>
                  <includeArtifactIds>
                    flink-table-core, flink-kafka-table, flink-csv-table, test-support, flink-core,
                    flink-core-api, flink-metrics-core, flink-runtime, flink-table-common,
                    flink-table-runtime, flink-table-api-java, flink-connector-files,
                    flink-shaded-jackson, flink-shaded-guava, jackson-core, jackson-databind,
                    jackson-annotations, avro, fastcsv, fastdoubleparser, commons-io, commons-lang3,
                    commons-text, commons-compress, slf4j-api, zstd-jni, jazzer, jazzer-api
                  </includeArtifactIds>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
