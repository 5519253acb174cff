package dev.ridge.server.dashboard.forms;

import java.util.List;

/** Fields that are folded away until they hold something. */
public record FieldGroup(String title, List<Field> fields) {
    public boolean used() {
        return fields.stream()
                .anyMatch(field -> !field.value().isEmpty() && !field.value().equals(field.example()));
    }
}
