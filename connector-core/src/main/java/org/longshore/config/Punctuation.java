package org.longshore.config;

import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the punctuation of other formats in a setting's value, where it would silently become part of a name. */
final class Punctuation {
    private static final Pattern OTHER_QUOTES = Pattern.compile("(?s)['`‘’“”„«].*['`‘’“”»]");
    private static final Pattern COMMENT = Pattern.compile("^[#;]|;\\s");

    private Punctuation() {}

    static Optional<String> mistakeIn(Value value, Setting<?> setting) {
        // Any character is at home in a password, and among a program's arguments.
        if (value.isSecret() || setting.name().endsWith("Command")) {
            return Optional.empty();
        }
        String unquoted = Quotes.mask(value.text());
        Optional<Pattern> semicolon = setting.type().wrongSeparator();
        if (OTHER_QUOTES.matcher(unquoted).matches()) {
            return Optional.of("only straight double quotes (\") enclose a value; use those");
        }
        if (semicolon.filter(wrong -> wrong.matcher(unquoted).find()).isPresent()) {
            return Optional.of("separate the items with commas, not with ;. Put an item that holds a ; in double "
                    + "quotes, and start a comment with //");
        }
        if (semicolon.isPresent()
                ? unquoted.startsWith("#")
                : COMMENT.matcher(unquoted).find()) {
            return Optional.of(Type.COMMENT_OR_VALUE);
        }
        if (semicolon.isEmpty()
                && Quotes.drop(value.text()).equals(value.text())
                && value.text().startsWith("\"")) {
            return Optional.of("a value that starts with a quote must end with one; inside, write a quote as \\\"");
        }
        return Optional.empty();
    }
}
