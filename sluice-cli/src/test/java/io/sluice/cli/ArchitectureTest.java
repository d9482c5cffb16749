package io.sluice.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** This module sees all the others, so the rules between them are checked here. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/io/sluice/testing/"))
          .importPackages("io.sluice");

  @Test
  void connectorsShareOnlyCoreAndTheCommandsSitOnTop() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("core")
        .definedBy("io.sluice.core..")
        .layer("kafka")
        .definedBy("io.sluice.kafka..")
        .layer("csv")
        .definedBy("io.sluice.csv..")
        .layer("bridge")
        .definedBy("io.sluice.bridge..")
        .layer("query")
        .definedBy("io.sluice.query..", "io.sluice.script..")
        .layer("broker")
        .definedBy("io.sluice.localkafka..")
        .layer("command")
        .definedBy("io.sluice.cli..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("kafka")
        .mayOnlyAccessLayers("core")
        .whereLayer("csv")
        .mayOnlyAccessLayers("core")
        .whereLayer("bridge")
        .mayOnlyAccessLayers("core")
        .whereLayer("broker")
        .mayOnlyBeAccessedByLayers("command")
        .whereLayer("command")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  /** A Flink distribution hides these behind the planner's own class loader. */
  @Test
  void nothingUsesThePlannerOrCalcite() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.flink.table.planner..", "org.apache.calcite..", "scala..")
        .check(PRODUCT);
  }
}
