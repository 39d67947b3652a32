package org.longshore.localhdfs;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.KOptions;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.client.KrbOption;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.KdcServer;

/** A KDC whose tickets last an hour or, on request, seconds. It writes krb5.conf and keytabs into a folder. */
final class Realm {
    static final String NAME = "EXAMPLE.COM";

    enum Tickets {
        USUAL(3600, 7200),
        BRIEF(6, 8);

        private final int seconds;
        private final int renewableSeconds;

        Tickets(int seconds, int renewableSeconds) {
            this.seconds = seconds;
            this.renewableSeconds = renewableSeconds;
        }
    }

    private final Path folder;
    private final MiniKdc kdc;
    private Tickets issued;

    Realm(Path folder) throws Exception {
        this.folder = folder;
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        kdc = new MiniKdc(
                settings, Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        kdc.createPrincipal(keytab("hdfs"), "hdfs/localhost", "HTTP/localhost");
        kdc.createPrincipal(keytab("alice"), "alice");
        kdc.createPrincipal(keytab("bob"), "bob");
        issue(Tickets.USUAL);
        Path servers = Files.writeString(folder.resolve("servers-krb5.conf"), krb5(Tickets.USUAL));
        System.setProperty("java.security.krb5.conf", servers.toString());
    }

    private String krb5(Tickets tickets) {
        return """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                dns_lookup_kdc = false
                ticket_lifetime = %3$s
                renew_lifetime = %4$s
                [realms]
                %1$s = {
                  kdc = 127.0.0.1:%2$s
                }
                """.formatted(NAME, kdc.getPort(), tickets.seconds, tickets.renewableSeconds);
    }

    /** Holds for clients that start afterwards. The servers keep the tickets that they have. */
    void issue(Tickets tickets) throws IOException, ReflectiveOperationException {
        issued = tickets;
        Files.writeString(folder.resolve("krb5.conf"), krb5(tickets));
        limitTickets(tickets.seconds);
    }

    // Service tickets take their life from this limit alone, and MiniKdc has no way to change it while it runs.
    private void limitTickets(long seconds) throws ReflectiveOperationException {
        Field server = MiniKdc.class.getDeclaredField("simpleKdc");
        server.setAccessible(true);
        ((KdcServer) server.get(kdc)).getKdcConfig().setLong(KdcConfigKey.MAXIMUM_TICKET_LIFETIME, seconds);
    }

    File keytab(String user) {
        return folder.resolve(user + ".keytab").toFile();
    }

    /** Does what kinit does, for alice. */
    void kinit(Path cache, int seconds) throws Exception {
        KrbClient client = new KrbClient(kdc.getKrb5conf().getParentFile());
        client.setKdcRealm(NAME);
        client.setKdcHost("127.0.0.1");
        client.setKdcTcpPort(kdc.getPort());
        client.setAllowUdp(false);
        client.init();
        KOptions request = new KOptions();
        request.add(KrbOption.CLIENT_PRINCIPAL, "alice@" + NAME);
        request.add(KrbOption.USE_KEYTAB, true);
        request.add(KrbOption.KEYTAB_FILE, keytab("alice"));
        request.add(KrbOption.LIFE_TIME, seconds);
        Path fresh = folder.resolve("fresh-ticket");
        limitTickets(seconds);
        client.storeTicket(client.requestTgt(request), fresh.toFile());
        limitTickets(issued.seconds);
        Files.move(fresh, cache, StandardCopyOption.ATOMIC_MOVE);
    }
}
