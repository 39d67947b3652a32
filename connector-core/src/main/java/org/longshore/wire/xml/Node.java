package org.longshore.wire.xml;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;

/** An element of a response. Responses are built once, as a tree, and written as XML or JSON. */
public final class Node {
    private final String name;
    private final Map<String, String> attributes = new LinkedHashMap<>();
    private final List<Node> children = new ArrayList<>();
    private String text = "";

    public Node(String name) {
        this.name = name;
    }

    public static Node leaf(String name, Object text) {
        return new Node(name).text(text.toString());
    }

    /** The root of what an action answers. */
    public static Node data() {
        return new Node("responsedata");
    }

    /** Sets an attribute, unless the value is null. */
    public Node with(String attribute, @Nullable Object value) {
        if (value != null) {
            attributes.put(attribute, value.toString());
        }
        return this;
    }

    public Node add(Node child) {
        children.add(child);
        return this;
    }

    /** Adds a leaf, unless the value is null. */
    public Node add(String child, @Nullable Object value) {
        return value == null ? this : add(leaf(child, value));
    }

    public Node addAll(Collection<Node> more) {
        children.addAll(more);
        return this;
    }

    public Node text(String value) {
        text = value;
        return this;
    }

    public String text() {
        return text;
    }

    public String name() {
        return name;
    }

    public Map<String, String> attributes() {
        return Collections.unmodifiableMap(attributes);
    }

    /** The attribute, in any letter case; empty if it is absent. */
    public String attribute(String attribute) {
        String exact = attributes.get(attribute);
        return exact != null
                ? exact
                : attributes.entrySet().stream()
                        .filter(entry -> entry.getKey().equalsIgnoreCase(attribute))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse("");
    }

    /** Null if the attribute is absent or empty. */
    public @Nullable String attributeOrNull(String attribute) {
        return attribute(attribute).isEmpty() ? null : attribute(attribute);
    }

    /** The attribute as a whole number, or 0 if it is absent. */
    public long number(String attribute) {
        return optionalNumber(attribute).orElse(0L);
    }

    public Optional<Long> optionalNumber(String attribute) {
        try {
            return Optional.ofNullable(attributeOrNull(attribute)).map(Long::valueOf);
        } catch (NumberFormatException e) {
            throw Failure.unavailable("the answer's <" + name + "> has no number in " + attribute);
        }
    }

    public boolean flag(String attribute) {
        return Boolean.parseBoolean(attribute(attribute));
    }

    /** The text of each child of this name. */
    public List<String> texts(String child) {
        return all(child).stream().map(Node::text).toList();
    }

    public List<Node> children() {
        return Collections.unmodifiableList(children);
    }

    /** The descendants along a path of names, in any letter case. */
    public List<Node> all(String... path) {
        List<Node> found = List.of(this);
        for (String step : path) {
            found = found.stream()
                    .flatMap(node -> node.children.stream())
                    .filter(node -> node.name.equalsIgnoreCase(step))
                    .toList();
        }
        return found;
    }

    /** The text of the first descendant along the path; empty if there is none. */
    public String textOf(String... path) {
        return all(path).stream().map(Node::text).findFirst().orElse("");
    }

    /** The leaves below this element, as fields named by their paths. */
    public List<Field> leaves() {
        List<Field> fields = new ArrayList<>();
        for (Node child : children) {
            if (child.children.isEmpty()) {
                fields.add(new Field(child.name, child.text));
            }
            child.attributes.forEach((key, value) -> fields.add(new Field(child.name + "/@" + key, value)));
            child.leaves().forEach(leaf -> fields.add(new Field(child.name + "/" + leaf.name(), leaf.value())));
        }
        return fields;
    }
}
