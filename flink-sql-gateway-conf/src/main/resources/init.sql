-- For sql-client.sh -i init.sql. Set the broker and the folder first. The catalogs go to the
-- store, where the gateway finds them too. To change one later, use ALTER CATALOG.

CREATE CATALOG IF NOT EXISTS kafka WITH (
  'type' = 'kafka',
  'properties.bootstrap.servers' = '127.0.0.1:9092'
  -- With a login, store only the name of a file that holds the line password=...
  -- , 'properties.security.protocol' = 'SASL_SSL'
  -- , 'properties.config.providers' = 'file'
  -- , 'properties.config.providers.file.class' = 'org.apache.kafka.common.config.provider.FileConfigProvider'
  -- , 'user' = 'analyst'
  -- , 'password' = '${file:/etc/sluice/kafka.properties:password}'
);

CREATE CATALOG IF NOT EXISTS files WITH (
  'type' = 'csv',
  'path' = '/var/lib/sluice/data'
);

USE CATALOG kafka;
