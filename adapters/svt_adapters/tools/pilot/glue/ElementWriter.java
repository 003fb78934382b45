package svt.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes a flat array of API elements to a file, one element at a time. */
final class ElementWriter implements Closeable {
    /** The file has passed the cap, which the adapter sees from its size. */
    static final class Full extends IOException {}

    private static final int ELEMENTS_PER_CHECK = 64;

    private final Path file;
    private final long cap;
    private final JsonWriter json;
    private int count;

    ElementWriter(Path file, long cap) throws IOException {
        this.file = file;
        this.cap = cap;
        json = new JsonWriter(new BufferedWriter(
                new OutputStreamWriter(Files.newOutputStream(file), UTF_8), 1 << 16));
        json.setSerializeNulls(false);
        json.beginArray();
    }

    void add(Map<String, ?> element) throws IOException {
        write(element);
        if (++count % ELEMENTS_PER_CHECK == 0 && Files.size(file) > cap) {
            throw new Full();
        }
    }

    @Override
    public void close() throws IOException {
        json.endArray().close();
    }

    private void write(Object value) throws IOException {
        switch (value) {
            case null -> json.nullValue();
            case Boolean flag -> json.value(flag);
            case Number number -> json.value(number);
            case List<?> items -> {
                json.beginArray();
                for (Object item : items) {
                    write(item);
                }
                json.endArray();
            }
            case Map<?, ?> members -> {
                json.beginObject();
                for (Map.Entry<?, ?> member : members.entrySet()) {
                    json.name(member.getKey().toString());
                    write(member.getValue());
                }
                json.endObject();
            }
            default -> json.value(value.toString());
        }
    }
}
