package svt.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.xtext.diagnostics.Severity;

/**
 * Answers one JSON line on stdin with one on stdout. It reports what the Pilot said and judges
 * nothing: replies.py does that.
 */
public final class Main {
    // The Gson in the Pilot's jar can write a record but cannot read one.
    static final class Lookup {
        List<String> subject;
        Integer position;
        String relation;
    }

    static final class Request {
        String method;
        String folder;
        List<String> files;
        List<String> subject;
        String expression;
        List<Lookup> lookups;
        List<String> details;
        String save;
        long cap;

        List<Path> paths() {
            return files.stream().map(name -> Path.of(folder, name)).toList();
        }
    }

    /** The question cannot be put to the Pilot, which is no fault of the Pilot's. */
    static final class Unaskable extends Exception {
        Unaskable(String reason) {
            super(reason);
        }
    }

    private static final int FRAMES_SHOWN = 24;
    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private final PrintStream replies = new PrintStream(System.out, true, UTF_8);
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final List<Object> logged = new ArrayList<>();
    private final Map<String, Object> reply = new LinkedHashMap<>();
    private final String library;
    private Workspace warm;

    private Main(String library) {
        this.library = library;
        System.setOut(new PrintStream(printed, true, UTF_8));
        System.setErr(System.out);
        // Xtext logs what a validator throws and returns the issues so far, often none.
        Logger.getRootLogger().setLevel(Level.ERROR);
        Logger.getRootLogger().addAppender(new Listener());
    }

    public static void main(String[] arguments) throws IOException {
        Main main = new Main(arguments[0]);
        main.send(main::start);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        requests.lines().forEach(line -> main.send(() -> main.answer(line)));
    }

    private Void start() {
        warm = new Workspace(library);
        reply.put("java", Runtime.version().toString());
        reply.put("library", warm.pilot.resolve("ScalarValues::Real") != null);
        return null;
    }

    private Void answer(String line) throws Exception {
        Request request = GSON.fromJson(line, Request.class);
        if (warm == null) {
            warm = new Workspace(library);
        }
        warm.reset();
        if (request.method.equals("export-library")) {
            LibraryExport.write(warm, Path.of(request.save), request.cap);
            warm = null;
            reply.put("saved", Files.size(Path.of(request.save)));
            return null;
        }
        if (request.files.get(0).endsWith(".json")) {
            answerAboutJson(request);
            return null;
        }
        // The library links itself lazily and for good. A model that hides a part of it must
        // neither find the old links nor leave its own behind.
        Workspace workspace = warm.hidesLibrary(request.paths()) ? new Workspace(library) : warm;
        if (request.details != null) {
            workspace.transformLibraryBase();
        }
        List<Workspace.Finding> issues = workspace.check(request.paths());
        reply.put("issues", issues);
        reply.put("checked", request.files);
        if (hasErrors(issues)) {
            return null;
        }
        switch (request.method) {
            case "constraint-eval" -> evaluate(workspace, request);
            case "reference-resolution" -> reply.put(
                    "lookups", Resolution.of(workspace, request.lookups));
            case "convert" -> {
                if (request.details == null) {
                    JsonExport.fixIds(workspace, Map.of());
                    reply.put("elements", JsonExport.of(workspace));
                } else {
                    save(workspace, request, Map.of());
                }
            }
            default -> {}
        }
        return null;
    }

    private void evaluate(Workspace workspace, Request request) throws IOException, Unaskable {
        workspace.noteExpressions();
        reply.put("evaluation", Evaluation.of(workspace, request.subject, request.expression));
        if (workspace == warm && workspace.lostAnExpression()) {
            warm = null;
        }
    }

    private void answerAboutJson(Request request) throws Exception {
        JsonImport.Result imported = JsonImport.load(warm, request.paths().get(0));
        reply.put("messages", imported.messages());
        reply.put("dangling", imported.dangling());
        boolean valid = false;
        // The validator expects a proxy where a reference has no target, and is given null.
        if (imported.dangling().isEmpty()) {
            List<Workspace.Finding> issues = warm.checkImported(request.files.get(0));
            reply.put("issues", issues);
            valid = !hasErrors(issues);
        }
        reply.put("checked", request.files);
        if (request.method.equals("convert") && request.details == null) {
            reply.put("elements", JsonExport.of(warm));
            return;
        }
        reply.put("unread", imported.unread());
        if (request.method.equals("convert") && valid) {
            save(warm, request, imported.ids());
        }
    }

    private void save(Workspace workspace, Request request, Map<EObject, UUID> imported)
            throws IOException, Unaskable {
        Path file = Path.of(request.save);
        boolean implied = request.details.contains("implied");
        reply.put("places", DetailedExport.write(workspace, implied, imported, file, request.cap));
        reply.put("saved", Files.size(file));
    }

    private static boolean hasErrors(List<Workspace.Finding> issues) {
        return issues.stream().anyMatch(issue -> issue.severity() == Severity.ERROR);
    }

    private void send(Callable<Void> work) {
        try {
            work.call();
        } catch (Unaskable refusal) {
            reply.put("unaskable", refusal.getMessage());
        } catch (JsonImport.Refused refusal) {
            reply.put("refused", refusal.getMessage());
        } catch (ElementWriter.Full full) {
            reply.put("unaskable", "the export is too large");
        } catch (Throwable thrown) {
            // A throw can leave the library half linked.
            warm = null;
            reply.put("thrown", describe(thrown));
        }
        if (!logged.isEmpty()) {
            reply.put("logged", logged);
        }
        if (printed.size() > 0) {
            reply.put("printed", printed.toString(UTF_8));
        }
        replies.print(GSON.toJson(reply) + "\n");
        replies.flush();
        reply.clear();
        logged.clear();
        printed.reset();
    }

    /** A throwable and its causes, outermost first. */
    private static List<Object> describe(Throwable thrown) {
        List<Object> chain = new ArrayList<>();
        for (; thrown != null && chain.size() < 8; thrown = thrown.getCause()) {
            Map<String, Object> link = new LinkedHashMap<>();
            link.put("type", thrown.getClass().getName());
            link.put("message", thrown.getMessage());
            link.put(
                    "frames",
                    Arrays.stream(thrown.getStackTrace())
                            .limit(FRAMES_SHOWN)
                            .map(String::valueOf)
                            .toList());
            chain.add(link);
        }
        return chain;
    }

    private final class Listener extends AppenderSkeleton {
        @Override
        protected void append(LoggingEvent event) {
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put("logger", event.getLoggerName());
            entry.put("message", event.getRenderedMessage());
            if (event.getThrowableInformation() != null) {
                entry.put("thrown", describe(event.getThrowableInformation().getThrowable()));
            }
            logged.add(entry);
        }

        @Override
        public boolean requiresLayout() {
            return false;
        }

        @Override
        public void close() {}
    }
}
