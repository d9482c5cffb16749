package io.sluice.kafka.scan;

import io.sluice.kafka.table.RecordLayout;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How records become rows.
 *
 * @param tombstoneIsNull whether a record without a value is a row, as under the raw format
 */
record RowDecoding(
    RecordLayout layout,
    ReadFormat.@Nullable Decoders key,
    ReadFormat.Decoders value,
    boolean tombstoneIsNull)
    implements Serializable {}
