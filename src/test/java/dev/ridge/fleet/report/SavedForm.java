package dev.ridge.fleet.report;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.formats.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Locale;

/** Ways in which people save a report, none of which may change what it says. */
enum SavedForm {
    CLEAN,
    CRLF,
    BYTE_ORDER_MARK,
    POWERSHELL,
    UTF_16_BIG_ENDIAN,
    SEMICOLONS_AND_DECIMAL_COMMAS,
    UPPER_CASE,
    LOWER_CASE,
    EMPTY_ROWS,
    TITLE,
    PROMPT,
    UNINDENTED;

    Report read(String name, String text) throws IOException {
        Charset charset = this == POWERSHELL ? UTF_16LE : this == UTF_16_BIG_ENDIAN ? UTF_16BE : UTF_8;
        byte[] bytes = save(text, name.endsWith(".csv")).getBytes(charset);
        return Reports.read(name, TextFile.read(new ByteArrayInputStream(bytes), name, Report.MAX_BYTES));
    }

    private String save(String text, boolean csv) {
        return switch (this) {
            case CLEAN -> text;
            case CRLF -> text.replace("\n", "\r\n");
            case BYTE_ORDER_MARK, UTF_16_BIG_ENDIAN -> "\uFEFF" + text;
            case POWERSHELL -> "\uFEFFPS C:\\Users\\admin> nvidia-smi\r\n" + text.replace("\n", "\r\n");
            case SEMICOLONS_AND_DECIMAL_COMMAS ->
                (csv ? text.replace(',', ';') : text).replaceAll("(?<=[ ;>]\\d{1,6})\\.(?=\\d+[ ;<\\n])", ",");
            case UPPER_CASE -> text.toUpperCase(Locale.ROOT);
            case LOWER_CASE -> text.toLowerCase(Locale.ROOT);
            case EMPTY_ROWS -> "\n" + text.replace("\n", csv ? "\n,,\n\n" : "\n\n");
            case TITLE -> "NVIDIA A100 nodes, \"March\nGPU inventory: all racks\n\n" + text;
            case PROMPT -> "[admin@head ~]$ nvidia-smi --query-gpu=name,count\n" + text + "\nadmin@head:~$ ";
            case UNINDENTED -> text.replaceAll("(?m)^[ \\t]+", "");
        };
    }
}
