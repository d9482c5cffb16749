CREATE VIEW revenue AS
SELECT c.country, p.category, CAST(SUM(o.quantity * p.price) AS DECIMAL(10, 2)) AS revenue
FROM kafka.typed.orders AS o                                -- a JSON topic, with no DDL
JOIN customers AS c ON c.customer_id = o.customer_id        -- an Avro topic
JOIN files.csv.products AS p ON p.product_id = o.product_id -- a CSV file, with no DDL
GROUP BY c.country, p.category;

EXECUTE STATEMENT SET BEGIN
  INSERT INTO revenue_topic SELECT * FROM revenue;
  INSERT INTO revenue_file SELECT * FROM revenue;
END;
