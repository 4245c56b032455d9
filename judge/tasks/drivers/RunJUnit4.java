package judge_drivers;

import java.util.HashMap;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs some methods of a file of JUnit 4 tests, in JUnit's own order. */
public final class RunJUnit4 extends RunListener {
    private static final String BROKEN_CLASS = "initializationError";

    private final Events events;
    private final Map<String, Integer> left = new HashMap<>(); // a parameterized method is several tests

    private RunJUnit4(Events events) {
        this.events = events;
    }

    public static void main(String[] args) throws Exception {
        new RunJUnit4(new Events(args)).run();
    }

    private void run() throws Exception {
        Filter wanted = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.isSuite()
                    ? test.getChildren().stream().anyMatch(this::shouldRun)
                    : events.methods.contains(scope(test)) || BROKEN_CLASS.equals(test.getMethodName());
            }

            @Override
            public String describe() {
                return "the listed methods";
            }
        };
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        events.send("at", "");
        for (Class<?> each : events.classes()) {
            events.send("at", events.scope(each.getName()));
            Runner runner = Request.aClass(each).filterWith(wanted).getRunner();
            count(runner.getDescription());
            core.run(runner);
        }
        events.end();
    }

    private void count(Description test) {
        left.merge(scope(test), 1, Integer::sum);
        test.getChildren().forEach(this::count);
    }

    private String scope(Description test) {
        String method = test.getMethodName();
        String owner = events.scope(test.getClassName());
        return method == null || method.equals(BROKEN_CLASS) ? owner : owner + "::" + method.split("\\[")[0];
    }

    @Override
    public void testStarted(Description test) {
        events.send("at", scope(test));
    }

    @Override
    public void testFailure(Failure failure) {
        events.fail(scope(failure.getDescription()), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        events.send("failed", scope(failure.getDescription()), "Skipped: " + failure.getMessage(), "");
    }

    @Override
    public void testIgnored(Description test) {
        events.send("failed", scope(test), "Skipped", "");
        testFinished(test);
    }

    @Override
    public void testFinished(Description test) {
        String scope = scope(test);
        if (events.methods.contains(scope) && left.merge(scope, -1, Integer::sum) == 0) {
            events.send("done", scope);
        }
    }
}
