package org.longshore.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedStateTest {
    @TempDir
    private Path folder;

    private Path file;

    @BeforeEach
    void create() {
        file = folder.resolve("state.db");
        try (State state = State.tryOpen(folder).orElseThrow()) {
            new Facts(state.database()).put("key-a", "");
            new Facts(state.database()).put("key-b", "");
        }
        State.requireIntact(folder);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 5000})
    void aFileThatWasCutShortIsRefusedAndLeftAsItIs(int length) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));

        assertThatThrownBy(() -> State.tryOpen(folder)).hasMessageContaining("is damaged");
        assertThatThrownBy(() -> State.openToRead(folder)).hasMessageContaining("is damaged");
        assertThatThrownBy(() -> State.requireIntact(folder)).hasMessageContaining("is damaged");
        assertThat(file).hasSize(length);
    }

    @Test
    void checkFindsWhatOpeningDoesNot() throws IOException {
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, bytes.replace("key-a", "key-z"), StandardCharsets.ISO_8859_1);
        State.openToRead(folder).close();

        assertThatThrownBy(() -> State.requireIntact(folder)).hasMessageContaining("is damaged");
    }
}
