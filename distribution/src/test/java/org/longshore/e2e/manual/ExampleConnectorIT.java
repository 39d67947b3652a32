package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import org.longshore.e2e.harness.Site;
import org.longshore.spi.Connector;
import org.longshore.spi.StoreContract;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;

/** The connector of docs/writing-a-connector.md, compiled from the page. The page's test class gives the contract its hooks. */
class ExampleConnectorIT extends StoreContract {
    @AutoClose
    private static final Site SITE = new Site();

    private static final int PORT = Ports.free();

    private static Page page;
    private static Object pagesTest;

    @BeforeAll
    static void compileThePage() throws IOException, ReflectiveOperationException {
        page = Page.read("docs/writing-a-connector.md")
                .withPort(7010, PORT)
                .with(
                        "/opt/longshore/jars",
                        Launcher.shellWord(Launcher.home().resolve("connector-filesystem/target")));
        assertThat(page.blocks("java")).hasSize(2);
        Path classes = SITE.folder("test-classes");
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int exitCode = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        messages,
                        messages,
                        "-proc:none",
                        "-d",
                        classes.toString(),
                        SITE.write("SqliteConnector.java", page.blocks("java").get(0))
                                .toString(),
                        SITE.write("SqliteStoreTest.java", page.blocks("java").get(1))
                                .toString());
        assertThat(exitCode).as("%s", messages).isZero();
        pagesTest = new URLClassLoader(new URL[] {classes.toUri().toURL()}, StoreContract.class.getClassLoader())
                .loadClass("SqliteStoreTest")
                .getConstructor()
                .newInstance();
    }

    @Override
    protected Connector connector() {
        return (Connector) ReflectionSupport.invokeMethod(
                ReflectionSupport.findMethod(StoreContract.class, "connector").orElseThrow(), pagesTest);
    }

    @Override
    protected String taskLines(Path scratch) {
        return (String) ReflectionSupport.invokeMethod(
                ReflectionSupport.findMethod(StoreContract.class, "taskLines", Path.class)
                        .orElseThrow(),
                pagesTest,
                scratch);
    }

    @Test
    void itIsBuiltAsThePageSaysAndReceivesASync() {
        assertThat(page.blocks("ini")).hasSize(2);
        SITE.write("sqlite.cfg", page.blocks("ini").get(0));
        SITE.write("sender.cfg", page.blocks("ini").get(1));

        Reader.follow(SITE, page, List.of("java", "ini"), PORT);
    }
}
