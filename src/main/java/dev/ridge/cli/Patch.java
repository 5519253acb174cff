package dev.ridge.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ridge.api.Json;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields that a command's options change. An option that was not given changes nothing. */
record Patch(ObjectNode fields) {
    Patch() {
        this(Json.MAPPER.createObjectNode());
    }

    Patch set(String field, @Nullable Object value) {
        if (value != null) {
            fields.set(field, Json.MAPPER.valueToTree(value));
        }
        return this;
    }

    /** The word "none" clears the field. */
    Patch setOrClear(String field, @Nullable String typed, Function<String, ?> parser) {
        if ("none".equalsIgnoreCase(typed)) {
            fields.putNull(field);
            return this;
        }
        return set(field, typed == null ? null : parser.apply(typed));
    }
}
