package org.longshore.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.ipc.RemoteException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

class HadoopFailuresTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Re Authentication required",
                "a GSS initiate failed",
                "to impersonate",
                "an XAttr",
                "it is not a directory"
            })
    void wordsInAFolderNameDoNotChangeWhatARefusalMeans(String name) {
        RemoteException refusal = new RemoteException(
                "org.apache.hadoop.security.AccessControlException",
                "Permission denied: user=etl, access=WRITE, inode=\"/data/" + name + "\":hdfs:supergroup:drwxr-xr-x");

        Failure failure = HadoopFailures.of("write", URI.create("hdfs://localhost:8020"), refusal);

        assertThat(HadoopFailures.isLapsedLogin(refusal)).isFalse();
        assertThat(failure.fault()).isEqualTo(Fault.DENIED);
        assertThat(failure).hasMessageContaining("grant this user access");
    }

    @Test
    void aWebPortThatIsTakenForTheNameNodesIsCalledThat() {
        IOException answer = new IOException("RPC response has a length of 1213486160 exceeds maximum data length");
        assertThat(HadoopFailures.of("list", URI.create("hdfs://nn:9870"), answer))
                .hasMessageContaining("answers in HTTP");
    }

    @Test
    void rangersRefusalIsARefusal() {
        RemoteException refusal = new RemoteException(
                "org.apache.ranger.authorization.hadoop.exceptions.RangerAccessControlException",
                "Permission denied: user=etl, access=WRITE, inode=\"/data\"");

        assertThat(sorted(refusal).fault()).isEqualTo(Fault.DENIED);
        assertThat(sorted(refusal)).hasMessageContaining("grant this user access");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FAILED      | java.lang.NullPointerException | in a plug-in
            FAILED      | java.io.IOException | Unable to add /a to namespace
            FAILED      | java.io.IOException | Unable to add /Connection reset to namespace
            FAILED      | java.io.IOException | File /a could only be written to 3 of the 6 required nodes for RS-6-3-1024k.
            UNAVAILABLE | java.io.IOException | File /a b could only be written to 0 of the 1 minReplication nodes.
            UNAVAILABLE | java.io.IOException | File /a could only be written to 0 of the 6 required nodes for RS-6-3-1024k.
            UNAVAILABLE | java.io.IOException | File /a could only be replicated to 0 nodes instead of minReplication (=1).
            UNAVAILABLE | java.io.IOException | Failed to find datanode, suggest to check cluster health.
            UNAVAILABLE | java.io.IOException | NameNode still not started
            UNAVAILABLE | java.io.IOException | No namenode available to invoke getFileInfo
            UNAVAILABLE | java.io.EOFException | End of File Exception between local host
            UNAVAILABLE | org.apache.hadoop.ipc.RetriableException | Server too busy
            UNAVAILABLE | org.apache.hadoop.hdfs.server.namenode.SafeModeException | Cannot create file/a.
            UNAVAILABLE | org.apache.hadoop.hdfs.server.namenode.NotReplicatedYetException | Not replicated yet: /a
            UNAVAILABLE | org.apache.hadoop.hdfs.server.namenode.LeaseExpiredException | No lease on /a
            """)
    void anAnswerIsAnOutageOnlyIfItSaysSo(Fault fault, String type, String message) {
        RemoteException answer = new RemoteException(type, message);

        assertThat(sorted(answer).fault()).isEqualTo(fault);
        assertThat(sorted(answer.unwrapRemoteException()).fault()).isEqualTo(fault);
    }

    @Test
    void noAnswerIsAnOutage() {
        assertThat(sorted(new IOException("All datanodes [127.0.0.1:9866] are bad. Aborting..."))
                        .fault())
                .isEqualTo(Fault.UNAVAILABLE);
    }

    private static Failure sorted(IOException e) {
        return HadoopFailures.of("write", URI.create("hdfs://localhost:8020"), e);
    }
}
