package org.longshore.lua;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Field;
import org.longshore.task.Document;
import org.luaj.vm2.LuaError;

/** A document, or one of its fields, while steps change it. An attribute is a child whose name starts with "@". */
final class FieldNode {
    private static final String REFERENCE = "DREREFERENCE";
    private static final String FILENAME = "DREFILENAME";

    private enum Kind {
        STORED,
        /** Exists only because a path leads through it. */
        IMPLIED,
        /** The reference or the file name, which scripts may address as fields. */
        ALIAS
    }

    private final @Nullable FieldNode parent;
    private final List<FieldNode> children = new ArrayList<>();
    private final String name;
    private String value;
    private Kind kind;

    private FieldNode(@Nullable FieldNode parent, String name, String value, Kind kind) {
        this.parent = parent;
        this.name = name;
        this.value = value;
        this.kind = kind;
    }

    static FieldNode document(String reference, String filename) {
        FieldNode root = new FieldNode(null, "", "", Kind.IMPLIED);
        root.append(REFERENCE, reference, Kind.ALIAS);
        if (!filename.isEmpty()) {
            root.append(FILENAME, filename, Kind.ALIAS);
        }
        return root;
    }

    FieldNode root() {
        return parent == null ? this : parent.root();
    }

    FieldNode reference() {
        return root().children.get(0);
    }

    String name() {
        return name;
    }

    String value() {
        return value;
    }

    void setValue(String changed) {
        if (kind != Kind.ALIAS) {
            kind = Kind.STORED;
        } else if (name.equals(FILENAME) && !changed.equals(value)) {
            throw new LuaError(FILENAME + " cannot be changed: the source file itself is sent");
        } else if (changed.isEmpty()) {
            throw new LuaError("a reference cannot be empty");
        }
        value = changed;
    }

    List<FieldNode> fields() {
        return children.stream()
                .filter(child -> child.kind != Kind.ALIAS && !child.isAttribute())
                .toList();
    }

    List<FieldNode> attributes() {
        return children.stream().filter(FieldNode::isAttribute).toList();
    }

    private boolean isAttribute() {
        return name.startsWith("@");
    }

    /** The fields of that name, or at that path. */
    List<FieldNode> select(String path, boolean caseSensitive) {
        int slash = separator(path);
        String first = slash < 0 ? path : path.substring(0, slash);
        List<FieldNode> found = new ArrayList<>();
        for (FieldNode child : children) {
            if (caseSensitive ? child.name.equals(first) : child.name.equalsIgnoreCase(first)) {
                found.addAll(slash < 0 ? List.of(child) : child.select(path.substring(slash + 1), caseSensitive));
            }
        }
        return found;
    }

    /** A path leads through the last field of each name. */
    FieldNode add(String path, String content) {
        int slash = separator(path);
        if (slash < 0) {
            return append(path, content, Kind.STORED);
        }
        String first = path.substring(0, slash);
        List<FieldNode> found = select(first, true);
        found.removeIf(field -> field.kind == Kind.ALIAS);
        FieldNode holder = found.isEmpty() ? append(first, "", Kind.IMPLIED) : found.get(found.size() - 1);
        return holder.add(path.substring(slash + 1), content);
    }

    /** As {@link #add}, but a document has one reference and one file, so those are set. */
    FieldNode addOrAlias(String path, String content) {
        return parent == null && (path.equals(REFERENCE) || path.equals(FILENAME))
                ? set(path, content)
                : add(path, content);
    }

    /** Changes the first field of that name, or adds one. */
    FieldNode set(String path, String content) {
        List<FieldNode> found = select(path, true);
        FieldNode field = found.isEmpty() ? add(path, content) : found.get(0);
        field.setValue(content);
        return field;
    }

    /** Adds a copy of the field, with all that it holds. */
    FieldNode addCopy(String path, FieldNode original) {
        // Taken first, as the copy may go inside the original.
        List<FieldNode> held =
                original.children.stream().map(child -> child.copyBelow(null)).toList();
        FieldNode copy = addOrAlias(path, original.value);
        held.forEach(child -> copy.children.add(child.copyBelow(copy)));
        return copy;
    }

    private FieldNode copyBelow(@Nullable FieldNode holder) {
        FieldNode copy = new FieldNode(holder, name, value, kind);
        children.forEach(child -> copy.children.add(child.copyBelow(copy)));
        return copy;
    }

    void delete() {
        if (kind == Kind.ALIAS) {
            throw new LuaError(name + " cannot be deleted or renamed; return false to drop the document");
        }
        if (parent != null) {
            parent.children.remove(this);
        }
    }

    Document toDocument() {
        List<Field> flat = new ArrayList<>();
        flatten("", flat);
        return new Document(reference().value, flat);
    }

    private void flatten(String prefix, List<Field> flat) {
        for (FieldNode child : children) {
            String path = prefix.isEmpty() ? child.name : prefix + child.name;
            if (child.kind == Kind.STORED && (!child.value.isEmpty() || child.children.isEmpty())) {
                flat.add(new Field(path, child.value));
            }
            if (!child.children.isEmpty()) {
                child.flatten(path + "/", flat);
            }
        }
    }

    private FieldNode append(String childName, String content, Kind childKind) {
        FieldNode child = new FieldNode(this, childName, content, childKind);
        children.add(child);
        return child;
    }

    /** A slash at either end belongs to the name. */
    private static int separator(String path) {
        int slash = path.indexOf('/');
        return slash > 0 && slash < path.length() - 1 ? slash : -1;
    }
}
