package io.sluice.kafka.table;

import io.sluice.core.text.TimeRules;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.json.JsonFormatFactory;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.CommonClientConfigs;

/** The part of a table's definition that its source and its sink read alike. */
@Internal
public final class TableOptions {
  private final DynamicTableFactory.Context context;
  private final FactoryUtil.TableFactoryHelper helper;
  private final FormatOptions value;
  private final Optional<FormatOptions> key;

  public TableOptions(DynamicTableFactory factory, DynamicTableFactory.Context context) {
    this.context = context;
    helper = FactoryUtil.createTableFactoryHelper(factory, context);
    value = FormatOptions.ofValue(context.getCatalogTable().getOptions());
    key = FormatOptions.ofKey(context.getCatalogTable().getOptions());
  }

  /** The same table in the same session, with other options. */
  public static DynamicTableFactory.Context replacing(
      DynamicTableFactory.Context context, Map<String, String> options) {
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        context.getCatalogTable().copy(options),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }

  public DynamicTableFactory.Context context() {
    return context;
  }

  public FactoryUtil.TableFactoryHelper helper() {
    return helper;
  }

  public ReadableConfig options() {
    return helper.getOptions();
  }

  public FormatOptions valueFormat() {
    return value;
  }

  public Optional<FormatOptions> keyFormat() {
    return key;
  }

  public RowType physicalType() {
    return (RowType) context.getPhysicalRowDataType().getLogicalType();
  }

  public ZoneId sessionZone() {
    return TimeRules.sessionZone(context.getConfiguration());
  }

  public ClientSettings client() {
    // The helper's options have those that a compiled plan takes from the catalog again.
    ClientSettings client = ClientSettings.of(helper.getOptions().toMap());
    // An admin client refuses a limit for a call that is below that for a request, 30 s by default.
    return client
        .get(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG)
        .filter(millis -> millis.matches("\\d{1,5}") && Integer.parseInt(millis) < 30_000)
        .map(
            millis ->
                client.withDefaults(Map.of(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, millis)))
        .orElse(client);
  }

  /**
   * Refuses unknown options. Call it once Flink's formats have been looked up, and claimed theirs.
   */
  public void validate() {
    List<String> checkedElsewhere = new ArrayList<>(List.of(ClientSettings.PREFIX));
    checkedElsewhere.addAll(value.plannedPrefixes());
    // A copy of a catalog's table inherits these, also if it is given another format.
    checkedElsewhere.add("json." + JsonFormatFactory.TIME_EXAMPLES.key());
    key.ifPresent(format -> checkedElsewhere.addAll(format.plannedPrefixes()));
    helper.validateExcept(checkedElsewhere.toArray(String[]::new));
  }

  /**
   * @param keyChanges what the key's format can tell apart, if there is one
   */
  public RecordLayout layout(Optional<ChangelogMode> keyChanges, ChangelogMode valueChanges) {
    if (keyChanges.filter(changes -> !changes.containsOnly(RowKind.INSERT)).isPresent()) {
      throw new ValidationException("Option 'key.format' cannot be a changelog format.");
    }
    List<String> upsertKey =
        context
            .getCatalogTable()
            .getResolvedSchema()
            .getPrimaryKey()
            .filter(primaryKey -> valueChanges.containsOnly(RowKind.INSERT))
            .map(UniqueConstraint::getColumns)
            .orElse(List.of());
    return RecordLayout.of(options(), physicalType(), upsertKey);
  }
}
