package org.longshore.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.function.Consumer;

/** The answer of {@code action=List}: a line for each file, so that neither end holds the whole. */
public final class Listing {
    private static final String FILE = "file ";
    private static final String PROBLEM = "problem ";
    private static final String END = "end";

    private Listing() {}

    public static String file(String reference) {
        return FILE + URLEncoder.encode(reference, UTF_8);
    }

    public static String problem(String message) {
        return PROBLEM + URLEncoder.encode(message, UTF_8);
    }

    public static String end() {
        return END;
    }

    /** Fails unless the listing is whole. */
    public static void read(InputStream answer, Consumer<String> files, Consumer<String> problems) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(answer, UTF_8));
        for (String line = lines.readLine(); !END.equals(line); line = lines.readLine()) {
            if (line != null && line.startsWith(FILE)) {
                files.accept(URLDecoder.decode(line.substring(FILE.length()), UTF_8));
            } else if (line != null && line.startsWith(PROBLEM)) {
                problems.accept(URLDecoder.decode(line.substring(PROBLEM.length()), UTF_8));
            } else {
                throw new EOFException("the listing broke off");
            }
        }
    }
}
