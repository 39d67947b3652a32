package org.longshore.benchmark;

import java.util.List;

/**
 * What the command line asked for.
 *
 * @param hadoopRounds the rounds for -put and DistCp
 * @param distCpFiles the most files that DistCp is given
 * @param javaOptions for both connectors
 */
record Plan(List<Peer> peers, int rounds, int hadoopRounds, int distCpFiles, String javaOptions) {
    /** With no peers, and a small heap for both connectors. */
    Plan inSmallHeap(int times) {
        return new Plan(List.of(), times, times, distCpFiles, javaOptions + " -Xmx256m");
    }

    Plan besideDistCpAlone() {
        return new Plan(
                peers.stream().filter(Peer.DISTCP::equals).toList(), rounds, hadoopRounds, distCpFiles, javaOptions);
    }

    String label(String name) {
        return javaOptions.endsWith("-Xmx256m") ? name + ", -Xmx256m" : name;
    }
}
