package org.longshore.feature.control;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.longshore.spi.Location;

/** A pattern such as {@code CTRL_{name}}. The stem is a name without its last extension. */
record ControlName(String prefix, boolean byStem, String suffix) {
    private static final Pattern FORM = Pattern.compile("([^/{}]*)\\{(name|stem)}([^/{}]*)", Pattern.CASE_INSENSITIVE);

    static ControlName parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches() || (form.group(1) + form.group(3)).isEmpty()) {
            throw new IllegalArgumentException(
                    "expected {name} or {stem} once, with text before or after it, as in {name}.done");
        }
        return new ControlName(form.group(1), form.group(2).equalsIgnoreCase("stem"), form.group(3));
    }

    boolean isControl(Location file) {
        String name = file.name();
        return name.length() > prefix.length() + suffix.length() && name.startsWith(prefix) && name.endsWith(suffix);
    }

    Location controlOf(Location data) {
        String name = data.name();
        int dot = name.lastIndexOf('.');
        return data.parent().child(prefix + (byStem && dot > 0 ? name.substring(0, dot) : name) + suffix);
    }

    /** The data file of a control file or, by stem, how the paths of its data files start. */
    Location dataOf(Location control) {
        String name = control.name();
        return control.parent().child(name.substring(prefix.length(), name.length() - suffix.length()));
    }

    boolean pairs(Location data, Location control) {
        return !isControl(data) && controlOf(data).equals(control);
    }
}
