# For Flink's SQL client and SQL gateway: point FLINK_CONF_DIR at this folder.
# bin/sluice reads it too.

# The cluster that runs the jobs. bin/sluice starts one of its own instead.
rest.address: 127.0.0.1
rest.port: 8081

# Flink's sql-gateway.sh has no authentication: whoever reaches it can read files and run code.
# bin/sluice gateway asks for a token.
sql-gateway.endpoint.rest.address: 127.0.0.1
sql-gateway.endpoint.rest.bind-address: 127.0.0.1
sql-gateway.endpoint.rest.port: 8083
# Flink's default lets any web page that a browser on this machine shows use the gateway.
web.access-control-allow-origin: none

# A catalog that one session creates is there in the next. The store is clear text, so keep
# passwords out of it as init.sql shows. bin/sluice has --catalog-store instead.
table.catalog-store.kind: file
table.catalog-store.file.path: catalogs

# In streaming mode, sinks commit and queries show their rows at each checkpoint. On a cluster,
# also set execution.checkpointing.dir to a folder that all its machines share.
execution.checkpointing.interval: 2 s

# A passing fault is retried, and a lasting one, such as a bad record, is reported.
restart-strategy.type: failure-rate
restart-strategy.failure-rate.max-failures-per-interval: 3
restart-strategy.failure-rate.failure-rate-interval: 1 min
restart-strategy.failure-rate.delay: 1 s

sql-client.execution.result-mode: tableau

env.java.opts.all: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
