package io.sluice.kafka.catalog;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.PROPS_BOOTSTRAP_SERVERS;

import io.sluice.kafka.client.ClientSettings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;

/** The {@code kafka-cluster} connector, behind the tables of the database {@code cluster}. */
@Internal
public final class ClusterTableFactory implements DynamicTableSourceFactory {
  static final String IDENTIFIER = "kafka-cluster";

  private static final ConfigOption<ClusterTable> TABLE =
      ConfigOptions.key("table")
          .enumType(ClusterTable.class)
          .noDefaultValue()
          .withDescription("What to list.");

  static CatalogTable define(ClusterTable table, Connection connection, TopicFilter filter) {
    Map<String, String> options = new HashMap<>(connection.brokerOptions());
    options.putAll(filter.options());
    options.put(FactoryUtil.CONNECTOR.key(), IDENTIFIER);
    options.put(TABLE.key(), table.toString());
    Schema schema = Schema.newBuilder().fromRowDataType(DataTypes.ROW(table.columns())).build();
    return CatalogTable.newBuilder().schema(schema).options(options).build();
  }

  @Override
  public String factoryIdentifier() {
    return IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PROPS_BOOTSTRAP_SERVERS, TABLE);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(TopicFilter.INCLUDE, TopicFilter.EXCLUDE);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(ClientSettings.PREFIX);
    ClusterTable table = helper.getOptions().get(TABLE);
    List<String> known = describe(table.columns());
    int[] fields =
        describe(DataType.getFields(context.getPhysicalRowDataType())).stream()
            .mapToInt(known::indexOf)
            .toArray();
    if (Arrays.stream(fields).anyMatch(field -> field < 0)) {
      throw new ValidationException(
          "The columns of '%s' must be among %s.".formatted(table, known));
    }
    ClientSettings client =
        Connection.impatient(ClientSettings.of(context.getCatalogTable().getOptions()));
    return new Source(new ClusterRows(table, fields, client, TopicFilter.of(helper.getOptions())));
  }

  private static List<String> describe(List<DataTypes.Field> columns) {
    return columns.stream().map(column -> column.getName() + " " + column.getDataType()).toList();
  }

  private record Source(ClusterRows rows) implements ScanTableSource {
    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return InputFormatProvider.of(rows, 1);
    }

    @Override
    public DynamicTableSource copy() {
      return new Source(rows);
    }

    @Override
    public String asSummaryString() {
      return IDENTIFIER;
    }
  }
}
