package io.sluice.bridge;

import java.time.Duration;
import org.apache.flink.util.Preconditions;
import org.jspecify.annotations.Nullable;

/** A column of a table made from a stream. Names are never parsed, so any text is a name. */
public final class Field {
  enum Origin {
    ELEMENT,
    EVENT_TIME,
    PROCESSING_TIME
  }

  final Origin origin;
  final String name;
  final @Nullable String alias;
  final @Nullable Duration watermarkDelay;

  private Field(
      Origin origin, String name, @Nullable String alias, @Nullable Duration watermarkDelay) {
    this.origin = origin;
    this.name = name;
    this.alias = alias;
    this.watermarkDelay = watermarkDelay;
  }

  /** A field of the stream's elements. */
  public static Field of(String name) {
    return new Field(Origin.ELEMENT, name, null, null);
  }

  /** An added event-time column, from the stream's own timestamps and watermarks. */
  public static Field eventTime(String name) {
    return new Field(Origin.EVENT_TIME, name, null, null);
  }

  /** An added processing-time column. */
  public static Field processingTime(String name) {
    return new Field(Origin.PROCESSING_TIME, name, null, null);
  }

  /** This field under another name. */
  public Field as(String columnName) {
    return new Field(origin, name, columnName, watermarkDelay);
  }

  /**
   * This field as the table's event time, with rows up to {@code delay} out of order. It must hold
   * a timestamp or epoch milliseconds.
   */
  public Field withWatermark(Duration delay) {
    Preconditions.checkArgument(
        origin == Origin.ELEMENT, "Only a field made by Field.of takes a watermark.");
    Preconditions.checkArgument(!delay.isNegative(), "A watermark's delay cannot be negative.");
    return new Field(origin, name, alias, delay);
  }

  String columnName() {
    return alias == null ? name : alias;
  }

  boolean isEventTime() {
    return origin == Origin.EVENT_TIME || watermarkDelay != null;
  }
}
