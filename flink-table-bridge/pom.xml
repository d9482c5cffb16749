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

  <artifactId>flink-table-bridge</artifactId>
  <description>Streams and sources as tables</description>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-table-core</artifactId>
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
      <groupId>io.sluice</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- After test-support: the planner's jar holds patched Calcite classes, which must win. -->
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
      <version>1.36.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
