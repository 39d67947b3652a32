package org.longshore.hadoop;

import com.google.common.reflect.Reflection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolPB;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The start of Hadoop's client, which is most of a short run. Hadoop's classes initialize each other in circles, so two
 * threads that did so at once could deadlock. As this class's own initializer, it runs on one and holds the others back.
 */
final class ClientLibrary {
    private static final Configuration DEFAULTS = load();

    private ClientLibrary() {}

    /** Hadoop's own defaults, as a copy that may be changed. */
    static Configuration defaults() {
        return new Configuration(DEFAULTS);
    }

    private static Configuration load() {
        // These add files of defaults, and each Configuration that exists by then reads all of its files again.
        Reflection.initialize(SecurityUtil.class, HdfsConfiguration.class, UserGroupInformation.class);
        Configuration defaults = new Configuration();
        // The first use reads the files.
        defaults.size();
        // This loads the 400 classes of the NameNode's protocol.
        var unused = ClientNamenodeProtocolPB.class.getMethods();
        return defaults;
    }
}
