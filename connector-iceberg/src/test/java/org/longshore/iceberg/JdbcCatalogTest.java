package org.longshore.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.longshore.iceberg.storage.IcebergFailures;
import org.longshore.spi.Fault;
import org.longshore.spi.Forwarding;
import org.longshore.wire.Count;

/** A JDBC catalog in SQLite, behind a driver that can lose its connection as one for a server does. */
class JdbcCatalogTest extends WithSite {
    private static final String SCHEME = "jdbc:lossy:";

    private boolean losesTheAnswerToACommit;

    private final Driver lossy =
            Reflection.newProxy(Driver.class, (proxy, method, arguments) -> switch (method.getName()) {
                case "connect" ->
                    arguments[0] instanceof String uri && uri.startsWith(SCHEME)
                            ? losing(
                                    Connection.class,
                                    DriverManager.getConnection(uri.replace(SCHEME, "jdbc:sqlite:"), new Properties()))
                            : null;
                case "equals" -> proxy == arguments[0];
                case "acceptsURL" -> false;
                default -> method.getName().equals("toString") ? SCHEME : null;
            });

    private <T> T losing(Class<T> type, T real) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            Object result = Forwarding.call(method, real, arguments);
            if (method.getName().equals("executeUpdate") && losesTheAnswerToACommit && hasADraft()) {
                losesTheAnswerToACommit = false;
                throw new SQLException("An I/O error occurred", "08006");
            }
            return result instanceof PreparedStatement statement ? losing(PreparedStatement.class, statement) : result;
        });
    }

    private boolean hasADraft() {
        return site.folder
                        .resolve("warehouse/sales/orders/.longshore-drafts")
                        .toFile()
                        .list()
                        .length
                > 0;
    }

    @BeforeEach
    void register() throws SQLException {
        DriverManager.registerDriver(lossy);
        site.name = "sales.orders";
    }

    @AfterEach
    void deregister() throws SQLException {
        DriverManager.deregisterDriver(lossy);
    }

    private Site catalogAt(String uri) {
        return site.configure(
                "IcebergCatalog.uri=" + uri, "IcebergCatalog.warehouse=" + site.folder.resolve("warehouse"));
    }

    @Test
    void aCommitWhoseAnswerIsLostKeepsItsFilesAlthoughItsRepetitionIsRefused() throws IOException {
        catalogAt(SCHEME + site.folder.resolve("catalog.db"))
                .write("a.csv", "id\n1\n")
                .sync();

        losesTheAnswerToACommit = true;
        site.write("a.csv", "id\n2\n3\n").sync();

        assertThat(losesTheAnswerToACommit).isFalse();
        assertThat(site.verify(true, false).total(Count.VERIFIED)).isOne();
        assertThat(site.why("a.csv").lines()).last().asString().contains("has its 2 row(s)");
    }

    @Test
    void aLoginBeforeTheHostIsRefusedAndNotRepeated() {
        assertThatThrownBy(() -> catalogAt("jdbc:postgresql://loader:se/cret@127.0.0.1:none/lake")
                        .receiver())
                .hasMessageContaining("IcebergCatalog.jdbc.password")
                .hasMessageNotContaining("cret");
    }

    @Test
    void aDatabaseThatRestartsOrIsFullIsAnOutageAndAWrongPasswordIsNot() {
        assertThat(Stream.of("57P01", "57P03", "53300", "28P01", "42501", "42601")
                        .map(state -> IcebergFailures.of("read", new SQLException("no", state))
                                .fault()))
                .containsExactly(
                        Fault.UNAVAILABLE,
                        Fault.UNAVAILABLE,
                        Fault.UNAVAILABLE,
                        Fault.DENIED,
                        Fault.DENIED,
                        Fault.FAILED);
    }
}
