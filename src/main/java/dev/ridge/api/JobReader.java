package dev.ridge.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ridge.formats.BadInput;
import dev.ridge.formats.DataFile;
import dev.ridge.formats.Failure;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.InvalidField;
import dev.ridge.workload.JobSpec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads a job as a user wrote it. Every refusal names the field by its full path. */
public final class JobReader {
    /** Fields of the job format that Ridge cannot honour yet, each with the value that asks for nothing. */
    private static final Map<String, String> NEUTRAL = new TreeMap<>(Map.ofEntries(
            Map.entry("deadline", "null"),
            Map.entry("retries", "0"),
            Map.entry("preemptible", "false"),
            Map.entry("held", "false"),
            Map.entry("after", "[]"),
            Map.entry("array", "null"),
            Map.entry("requires.maxGpus", "1"),
            Map.entry("requires.labels", "[]"),
            Map.entry("requires.cpus", "0"),
            Map.entry("requires.hostMemoryMib", "0")));

    private final JsonNode tree;
    private final Conformer conformer;

    private JobReader(JsonNode tree, Conformer conformer) {
        this.tree = tree;
        this.conformer = conformer;
    }

    /** A well-formed job that asks for something that Ridge does not do. */
    public static final class Unsupported extends BadInput {
        private static final long serialVersionUID = 1L;

        Unsupported(String field, String what) {
            super(field + ": this version of Ridge does not support " + what);
        }
    }

    public static JobReader ofJson(byte[] json) {
        return new JobReader(parse(json), Conformer.STRICT);
    }

    public static JobReader ofYaml(String yaml) {
        return new JobReader(YamlTree.parse(yaml), Conformer.FROM_TEXT);
    }

    /** A job of just this workload, whose scalars may be text as it was typed. */
    public static JobReader ofWorkload(ObjectNode fields) {
        return new JobReader(Json.MAPPER.createObjectNode().set("workload", fields), Conformer.FROM_TEXT);
    }

    /** The same job, now with fields in it that are text as it was typed. */
    public JobReader withText() {
        return new JobReader(tree, Conformer.FROM_TEXT);
    }

    /** The workload's fields, which may be changed before the job is read. */
    public ObjectNode workload() {
        return tree.path("workload") instanceof ObjectNode fields ? fields : Json.MAPPER.createObjectNode();
    }

    private static JsonNode parse(byte[] json) {
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            parser.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION.mappedFeature());
            return tree(parser);
        } catch (IOException e) {
            throw new BadInput("malformed JSON: " + Failure.describe(e));
        }
    }

    private static JsonNode tree(JsonParser parser) throws IOException {
        try {
            JsonNode tree = Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .readTree(parser);
            if (tree == null) {
                throw new BadInput("malformed JSON: the job is empty");
            }
            if (parser.nextToken() != null) {
                throw malformed(parser, "more text follows the job");
            }
            return tree;
        } catch (JsonEOFException e) {
            throw malformed(parser, "the text ends too soon");
        } catch (JsonProcessingException e) {
            throw malformed(
                    parser,
                    e.getOriginalMessage().replaceAll("(?s)(:? enable `| \\(for \\w+ starting|, from `).*", ""));
        } catch (NumberFormatException e) {
            throw malformed(parser, "the number overflows");
        }
    }

    private static BadInput malformed(JsonParser parser, String problem) {
        Deque<String> path = new ArrayDeque<>();
        for (JsonStreamContext at = parser.getParsingContext(); at != null; at = at.getParent()) {
            if (at.getCurrentName() != null) {
                path.push(at.getCurrentName());
            }
        }
        JsonLocation where = parser.currentLocation();
        return new BadInput("malformed JSON at line " + where.getLineNr() + ", column " + where.getColumnNr()
                + (path.isEmpty() ? "" : ", near " + String.join(".", path)) + ": " + problem);
    }

    /** Where {@code inputs} finds the job's input file, that fills in the shape, and must fit what the job says. */
    public JobSpec read(Function<String, Optional<DataFile>> inputs) {
        List<Unsupported> unsupported = new ArrayList<>();
        NEUTRAL.forEach((field, neutral) -> setAside(tree, field, neutral).ifPresent(unsupported::add));
        JsonNode fields = conformer.conform(tree, JobSpec.class, "");
        JsonNode input = fields.at("/workload/input");
        if (input.isTextual() && !BuiltIn.validInput(input.asText())) {
            throw new InvalidField("workload.input", BuiltIn.INPUT_RULE + ", not " + input);
        }
        Optional<DataFile.Contents> contents = input.isTextual() ? describe(input.asText(), inputs) : Optional.empty();
        contents.ifPresent(file -> InputShapes.fill((ObjectNode) fields.get("workload"), file));
        JobSpec spec = construct(
                fields,
                input.isTextual() && contents.isEmpty()
                        ? ", as the input " + input.asText() + " does not exist or cannot be read here"
                        : "");
        contents.ifPresent(file -> checkFit((BuiltIn) spec.workload(), file));
        if (!unsupported.isEmpty()) {
            throw unsupported.get(0);
        }
        if (requireNonNullElse(spec.requires().gpus(), 0L) > 1) {
            throw new Unsupported("requires.gpus", "more than one GPU for a job");
        }
        return spec;
    }

    private static Optional<DataFile.Contents> describe(String input, Function<String, Optional<DataFile>> inputs) {
        try {
            return inputs.apply(input).map(DataFile::describe);
        } catch (BadInput e) {
            throw new InvalidField("workload.input", e.getMessage());
        }
    }

    private static void checkFit(BuiltIn workload, DataFile.Contents file) {
        try {
            workload.leadingAxes(file.shape());
        } catch (InvalidField e) {
            throw new BadInput("workload." + e.getMessage());
        }
    }

    private static Optional<Unsupported> setAside(JsonNode tree, String field, String neutral) {
        int dot = field.indexOf('.');
        JsonNode parent = dot < 0 ? tree : tree.path(field.substring(0, dot));
        JsonNode value = parent instanceof ObjectNode object ? object.remove(field.substring(dot + 1)) : null;
        if (value == null || value.isNull()) {
            return Optional.empty();
        }
        String text = value.isValueNode() ? value.asText() : value.toString();
        if (text.matches("-\\d.*")) {
            throw new InvalidField(field, "must not be negative");
        }
        return text.equals(neutral)
                ? Optional.empty()
                : Optional.of(new Unsupported(field, "this field; leave it out"));
    }

    private static JobSpec construct(JsonNode tree, String whyRequired) {
        try {
            return Json.MAPPER.treeToValue(tree, JobSpec.class);
        } catch (JsonProcessingException e) {
            if (e instanceof JsonMappingException mapping && e.getCause() instanceof InvalidField invalid) {
                String parents = mapping.getPath().stream()
                        .map(step -> step.getFieldName() + ".")
                        .collect(Collectors.joining());
                throw new BadInput(parents
                        + invalid.getMessage()
                        + (invalid.getMessage().endsWith("is required") ? whyRequired : ""));
            }
            throw new BadInput(e.getOriginalMessage());
        }
    }
}
