package org.longshore.wire.xml;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The protocol's two JSON mappings of a response. */
final class JsonWriter {
    /** In simplejson these are arrays even with one item, so that callers need no special case. */
    private static final Set<String> REPEATABLE = Set.of(
            "actions/action",
            "documentcounts/documentcount",
            "responsedata/identifiers",
            "action/identifiers",
            "identifiers/identifier",
            "tasks/success",
            "tasks/failed",
            "history/file",
            "responsedata/task",
            "responsedata/logentry");

    private JsonWriter() {}

    static String write(Node root, boolean simple) {
        JsonObject document = new JsonObject();
        document.add(root.name(), convert(root, simple));
        return document.toString();
    }

    private static JsonElement convert(Node node, boolean simple) {
        JsonObject object = new JsonObject();
        node.attributes().forEach((name, value) -> {
            if (!simple || !name.startsWith("xmlns:")) {
                object.addProperty("@" + name, value);
            }
        });
        Map<String, JsonArray> groups = new LinkedHashMap<>();
        for (Node child : node.children()) {
            String name = simple ? child.name().replace("autn:", "") : child.name();
            groups.computeIfAbsent(name, absent -> new JsonArray()).add(convert(child, simple));
        }
        groups.forEach((name, items) -> {
            boolean array = items.size() > 1 || (simple && REPEATABLE.contains(node.name() + "/" + name));
            object.add(name, array ? items : items.get(0));
        });
        boolean emptyContainer = node.name().equals("responsedata")
                || REPEATABLE.stream().anyMatch(path -> path.startsWith(node.name() + "/"));
        if (simple && object.isEmpty() && !(node.text().isEmpty() && emptyContainer)) {
            return new JsonPrimitive(node.text());
        }
        if (!node.text().isEmpty()) {
            object.addProperty("$", node.text());
        }
        return object;
    }
}
