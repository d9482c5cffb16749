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

  <artifactId>flink-streaming-query</artifactId>
  <description>Continuous queries with sinks, output modes and triggers</description>

  <properties>
    <hadoop.version>3.4.3</hadoop.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-kafka-table</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-csv-table</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- The version that ORC needs. Parquet asks for a later one, but only to write Protobuf rows. -->
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>2.5.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-parquet</artifactId>
      <version>${flink.version}</version>
      <exclusions>
        <exclusion>
          <groupId>com.github.luben</groupId>
          <artifactId>zstd-jni</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-orc</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <version>${hadoop.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-runtime</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-base</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-files</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>local-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.4.4.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The jar for `flink run`. The connectors come from the bundle in the cluster's lib/. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>cluster</shadedClassifierName>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>info.picocli:picocli</include>
                  <include>org.apache.flink:flink-parquet</include>
                  <include>org.apache.flink:flink-orc</include>
                  <include>org.apache.parquet:*</include>
                  <include>org.apache.orc:*</include>
                  <include>org.apache.hive:*</include>
                  <include>org.apache.hadoop:*</include>
                  <include>com.google.protobuf:protobuf-java</include>
                  <include>io.airlift:aircompressor</include>
                  <include>commons-lang:commons-lang</include>
                  <include>commons-logging:commons-logging</include>
                  <include>commons-pool:commons-pool</include>
                </includes>
              </artifactSet>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.sluice.query.command.QueryCommand</mainClass>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <projectName>Sluice streaming queries</projectName>
                  <!-- In place of a line that would give Sluice's copyright to the ASF. -->
                  <copyright>Sluice, under the Apache License, Version 2.0. This jar bundles Apache Flink's Parquet and ORC formats, Apache Parquet, ORC, Hive, Hadoop and Commons, aircompressor and picocli under the same licence, and Protocol Buffers under META-INF/licenses/LICENSE.protobuf.</copyright>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/licenses/LICENSE.protobuf</resource>
                  <file>${project.basedir}/../licenses/LICENSE.protobuf</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
