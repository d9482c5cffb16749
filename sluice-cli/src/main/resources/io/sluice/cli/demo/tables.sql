-- The catalogs work out the columns of JSON topics and CSV files. Avro without a schema registry,
-- and what is still empty, are declared.
USE CATALOG default_catalog;

CREATE TABLE customers (customer_id BIGINT, country STRING) WITH (
  'connector' = 'kafka-table',
  'properties.bootstrap.servers' = '${brokers}',
  ${login},
  'topic' = 'customers',
  'format' = 'avro'
);

CREATE TABLE revenue_topic (country STRING, category STRING, revenue DECIMAL(10, 2)) WITH (
  'connector' = 'kafka-table',
  'properties.bootstrap.servers' = '${brokers}',
  ${login},
  'topic' = 'revenue',
  'format' = 'json'
);

CREATE TABLE revenue_file (country STRING, category STRING, revenue DECIMAL(10, 2)) WITH (
  'connector' = 'csv-table',
  'path' = '${files}/revenue.csv'
);

INSERT INTO customers VALUES (1, 'Kenya'), (2, 'Norway'), (3, 'Peru'), (4, 'Kenya');
