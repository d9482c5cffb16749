package io.sluice.faults;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A test of the long set, which runs only with {@code -Dsluice.long=true}. */
@Retention(RetentionPolicy.RUNTIME)
@Test
@EnabledIfSystemProperty(named = "sluice.long", matches = "true")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@interface LongTest {}
