package org.longshore.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.config.Config;
import org.longshore.config.Settings;

class LoginTest {
    @TempDir
    private Path folder;

    @AfterEach
    void restoreHadoopsDefault() {
        SecurityUtil.setConfiguration(new Configuration());
    }

    @Test
    void tokensAreNamedByHostIfAnyTaskSaysSo() throws IOException {
        InetSocketAddress nameNode =
                new InetSocketAddress(InetAddress.getByAddress("localhost", new byte[] {127, 0, 0, 1}), 8020);

        logIn("");
        assertThat(SecurityUtil.buildTokenService(nameNode)).hasToString("127.0.0.1:8020");

        logIn("Hadoop.hadoop.security.token.service.use_ip=false");
        logIn("");
        assertThat(SecurityUtil.buildTokenService(nameNode)).hasToString("localhost:8020");
    }

    private void logIn(String line) throws IOException {
        Settings task =
                new Settings(Config.read(Files.writeString(folder.resolve("a.cfg"), "[Task]\n" + line)), "Task");
        new Credentials.Configured(task).logIn(new Credentials.Configured(task).configuration());
    }
}
