package io.sluice.csv.layout;

import org.apache.flink.annotation.Internal;

/** Which comes first in a date such as {@code 03/04/2024}. */
@Internal
public enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST
}
