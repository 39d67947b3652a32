package org.longshore;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.longshore.ledger.Ledger;
import org.longshore.plan.SyncOptions;
import org.longshore.send.Synchronizer;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Source;
import org.longshore.spi.Store;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.wire.Transport;

/** The rules that keep the engine easy to read, to extend and to simulate. */
class EngineRulesTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(Store.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void noFeatureUsesAnother() {
        slices().matching("org.longshore.feature.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CORE);
    }

    @Test
    void onlyTheListOfFeaturesNamesOne() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.longshore.feature..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.longshore.feature.*")
                .check(CORE);
    }

    @Test
    void thePackagesOfTheSenderHaveNoCycle() {
        slices().matching("org.longshore.send.(*)..").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void thePlannerCanReachNoStoreStateTargetOrClock() {
        noClasses()
                .that()
                .resideInAPackage("org.longshore.plan")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Source.class,
                        Store.class,
                        Task.class,
                        Database.class,
                        Ledger.class,
                        Transport.class,
                        Environment.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio.file..")
                .check(CORE);
    }

    @Test
    void onlyTheWiringOfARunKnowsWhetherItIsADryRun() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Synchronizer.class)
                .and()
                .resideInAnyPackage("org.longshore.plan", "org.longshore.send..", "org.longshore.feature..")
                .should()
                .callMethod(SyncOptions.class, "dryRun")
                .check(CORE);
    }

    @Test
    void theEngineTakesItsTimeIdsAndThreadsFromTheEnvironment() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of("plan", "ledger", "scan", "send", "feature")
                        .map(name -> "org.longshore." + name + "..")
                        .toArray(String[]::new))
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .callMethod(Control.class, "sleep", Duration.class)
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Executors.class, ThreadLocalRandom.class)
                .check(CORE);
    }
}
