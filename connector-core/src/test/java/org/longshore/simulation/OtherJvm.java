package org.longshore.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the simulation from its fixed seed in a JVM of its own, which writes the traces to a file. */
record OtherJvm(Process process, Path folder) {
    /** Classes in the folder take the place of the product's own. */
    static OtherJvm start(Path folder, long faults) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        folder + File.pathSeparator + System.getProperty("java.class.path"),
                        OtherJvm.class.getName(),
                        Long.toString(faults),
                        folder.resolve("trace").toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        return new OtherJvm(process, folder);
    }

    /** Waits for its end. It prints nothing unless the simulation fails. */
    String output() throws IOException, InterruptedException {
        process.waitFor();
        return Files.readString(folder.resolve("output"));
    }

    List<String> trace() throws IOException {
        return Files.readAllLines(folder.resolve("trace"));
    }

    public static void main(String[] arguments) throws IOException {
        try (Simulation simulation = new Simulation();
                PrintWriter trace = new PrintWriter(arguments[1], UTF_8)) {
            simulation.run(
                    Simulation.FIXED_SEED, Long.parseLong(arguments[0]), timeline -> trace.println(timeline.trace()));
        }
    }
}
