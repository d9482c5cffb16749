-- How far each consumer group is behind, by topic.
--   bin/sluice sql --kafka localhost:9092 -f examples/sql/consumer-lag.sql
SELECT group_id, topic, SUM(`lag`) AS behind
FROM kafka.`cluster`.consumer_groups
GROUP BY group_id, topic
ORDER BY behind DESC;
