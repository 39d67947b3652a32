package org.longshore.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.longshore.tools.demo.ReadBack;

/** A folder in HDFS, as Hadoop's own client sees it. Names are paths below the folder. */
public record HdfsFolder(Hdfs hdfs, String path) {
    public String uri() {
        return hdfs.uri() + path;
    }

    public String uri(String name) {
        return uri() + "/" + name;
    }

    /** Every file, so a temporary file that was left behind shows too. */
    public Set<String> names() throws IOException {
        return ReadBack.filesUnder(hdfs.client(), path).keySet();
    }

    /** The text of every file, by name. */
    public Map<String, String> texts() throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (String name : names()) {
            texts.put(name, new String(bytes(name), UTF_8));
        }
        return texts;
    }

    public byte[] bytes(String name) throws IOException {
        try (InputStream file = hdfs.client().open(file(name))) {
            return file.readAllBytes();
        }
    }

    public void write(String name, String text) throws IOException {
        try (OutputStream file = hdfs.client().create(file(name))) {
            file.write(text.getBytes(UTF_8));
        }
    }

    public Path file(String name) {
        return new Path(path + "/" + name);
    }

    /** Asserts that it holds the source's regular files, byte for byte, and nothing else. Returns how many. */
    public long assertMirrors(java.nio.file.Path source) throws IOException {
        ReadBack readBack = ReadBack.compare(source, hdfs.uri(), path);
        assertThat(readBack.differences()).isEmpty();
        assertThat(readBack.identical()).isPositive();
        return readBack.identical();
    }
}
