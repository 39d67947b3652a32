package org.longshore.wire.xml;

/**
 * XML 1.0 cannot carry most control characters, but file names can. Such a character crosses as the private-use
 * character U+F0000 plus its code, and a real one of those is preceded by {@link #LITERAL}.
 */
final class XmlText {
    private static final int SHIFT = 0xF0000;
    private static final int LITERAL = SHIFT + 0xFF;

    private XmlText() {}

    static String protect(String text) {
        if (isPlain(text)) {
            return text;
        }
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            boolean legal = c >= ' ' ? c != 0xFFFE && c != 0xFFFF : c == '\t' || c == '\n' || c == '\r';
            if (!legal) {
                safe.appendCodePoint(SHIFT + c);
            } else {
                (c == LITERAL || isShifted(c) ? safe.appendCodePoint(LITERAL) : safe).appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    static String restore(String text) {
        if (isPlain(text)) {
            return text;
        }
        StringBuilder plain = new StringBuilder(text.length());
        boolean literal = false;
        for (int c : text.codePoints().toArray()) {
            if (c == LITERAL && !literal) {
                literal = true;
            } else {
                plain.appendCodePoint(isShifted(c) && !literal ? c - SHIFT : c);
                literal = false;
            }
        }
        return plain.toString();
    }

    private static boolean isShifted(int c) {
        return (c >= SHIFT && c < SHIFT + ' ') || c == SHIFT + 0xFFFE || c == SHIFT + 0xFFFF;
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) >= Character.MIN_SURROGATE) {
                return false;
            }
        }
        return true;
    }
}
