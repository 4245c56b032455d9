package judge_drivers;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashSet;
import java.util.Set;

/** What both JUnit drivers share: `METHODS_FILE PACKAGE`, and the events of tasks/unit_tests/events.py. */
final class Events {
    private static final int LONGEST = 4000;
    private static final String FRAMEWORKS =
        "(org\\.(junit|assertj|hamcrest|opentest4j)|junit|judge_drivers|java|jdk|sun)\\..*";

    final Set<String> methods;
    private final String prefix;
    private final String token;
    private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private final com.sun.management.OperatingSystemMXBean system =
        (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    Events(String[] args) throws IOException {
        methods = new LinkedHashSet<>(Files.readAllLines(Paths.get(args[0])));
        prefix = args[1].isEmpty() ? "" : args[1] + ".";
        token = new BufferedReader(new InputStreamReader(System.in)).readLine();
        System.setOut(System.err);
    }

    /** The classes that hold the methods. None is initialised yet. */
    Set<Class<?>> classes() throws ClassNotFoundException {
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (String method : methods) {
            String name = prefix + method.substring(0, method.lastIndexOf("::")).replace("::", "$");
            classes.add(Class.forName(name, false, Events.class.getClassLoader()));
        }
        return classes;
    }

    String scope(String className) {
        return className.startsWith(prefix) ? className.substring(prefix.length()).replace("$", "::") : "";
    }

    synchronized void send(String event, String... texts) {
        StringBuilder line = new StringBuilder("\n").append(token).append(' ').append(event).append(' ');
        line.append(system.getProcessCpuTime() / 1e9);
        for (String text : texts) {
            line.append(' ');
            for (byte b : text.substring(0, Math.min(text.length(), LONGEST)).getBytes(StandardCharsets.UTF_8)) {
                line.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
            }
        }
        out.print(line.append('\n'));
        out.flush();
    }

    void fail(String scope, Throwable error) {
        StringBuilder trace = new StringBuilder();
        int causes = 0;
        for (Throwable cause = error; cause != null && causes++ < 4; cause = cause.getCause()) {
            trace.append(cause == error ? "" : "Caused by: ").append(cause).append('\n');
            int shown = 0;
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (!frame.getClassName().matches(FRAMEWORKS) && shown++ < 12) {
                    trace.append("\tat ").append(frame).append('\n');
                }
            }
        }
        boolean isAssertion = error instanceof AssertionError;
        String message = isAssertion && error.getMessage() != null ? error.getMessage() : error.toString();
        send(isAssertion ? "failed" : "error", scope, message, trace.toString());
    }

    /** A thread that is still running must not keep the judge waiting. */
    void end() {
        send("end");
        Runtime.getRuntime().halt(0);
    }
}
