package dev.ridge.capacity.report;

import java.util.List;

/** A table with a title. A heading that starts with {@code >} marks a column of figures. */
public record Sheet(String title, List<String> headings, List<List<String>> rows) {
    public boolean figures(int column) {
        return headings.get(column).startsWith(">");
    }
}
