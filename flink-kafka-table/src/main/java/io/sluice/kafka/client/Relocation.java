package io.sluice.kafka.client;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.SaslConfigs;

/**
 * Kafka's class names as users write them, against those of the clients in use. The one-jar bundle
 * keeps its clients in a package of its own.
 */
@Internal
public final class Relocation {
  // In pieces, since the tool that relocates classes would rewrite the whole name here too.
  private static final String KAFKA = String.join(".", "org", "apache", "kafka", "");
  private static final String ACTUAL = Admin.class.getPackageName().replace("clients.admin", "");
  private static final Pattern KAFKA_PACKAGE =
      Pattern.compile("^(?:[\\w.]+\\.shaded\\.)?" + Pattern.quote(KAFKA));
  private static final Pattern CLASS_OPTION =
      Pattern.compile(
          ".*\\.(class|classes)"
              + "|metric\\.reporters|partition\\.assignment\\.strategy|security\\.providers");
  private static final Pattern LOGIN_MODULE = Pattern.compile("^\\s*([\\w.]+)(?=\\s)");

  private Relocation() {}

  /** The property's value, with each of Kafka's classes by the name that it has here. */
  static String translate(String property, String value) {
    if (property.equals(SaslConfigs.SASL_JAAS_CONFIG)) {
      return LOGIN_MODULE.matcher(value).replaceFirst(name -> className(property, name.group(1)));
    } else if (!CLASS_OPTION.matcher(property).matches()
        || value.isBlank()
        || value.contains("${")) {
      return value;
    }
    return Arrays.stream(value.split(","))
        .map(name -> className(property, name.strip()))
        .collect(Collectors.joining(","));
  }

  /** Refuses a user's own class where it could not implement the relocated interfaces. */
  public static void checkPlugIn(String option, String className) {
    if (!ACTUAL.equals(KAFKA)) {
      throw new ValidationException(
          ("Option '%s' names the class %s. A class of your own cannot plug into the Kafka clients"
                  + " inside the sluice-sql jar, which are relocated. Build the job on the"
                  + " unshaded artifact io.sluice:flink-kafka-table instead.")
              .formatted(option, className));
    }
  }

  private static String className(String property, String name) {
    Matcher kafka = KAFKA_PACKAGE.matcher(name);
    if (kafka.find()) {
      return ACTUAL + name.substring(kafka.end());
    } else if (!name.startsWith("com.sun.security.")) {
      checkPlugIn(ClientSettings.PREFIX + property, name);
    }
    return name;
  }
}
