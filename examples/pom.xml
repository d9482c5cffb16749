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

  <artifactId>examples</artifactId>
  <description>Runnable jobs and SQL scripts</description>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-table-bridge</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-kafka-table</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-csv-table</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>flink-streaming-query</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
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
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-json</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.4.4.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
