package judge_drivers;

import java.util.HashMap;
import java.util.Map;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs some methods of a file of JUnit 5 tests, in JUnit's own order. */
public final class RunJUnit5 implements TestExecutionListener {
    private final Events events;
    private final Map<String, Integer> left = new HashMap<>(); // overloads share a name
    private TestPlan plan;

    private RunJUnit5(Events events) {
        this.events = events;
    }

    public static void main(String[] args) throws Exception {
        new RunJUnit5(new Events(args)).run();
    }

    private void run() throws Exception {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> each : events.classes()) {
            request.selectors(DiscoverySelectors.selectClass(each));
        }
        PostDiscoveryFilter wanted =
            test -> FilterResult.includedIf(events.methods.contains(scope(test.getSource().orElse(null))));
        Launcher launcher = LauncherFactory.create();
        plan = launcher.discover(request.filters(wanted).build());
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                left.merge(scope(test), 1, Integer::sum);
            }
        }
        events.send("at", "");
        launcher.execute(plan, this);
        events.end();
    }

    private String scope(TestSource source) {
        if (source instanceof MethodSource) {
            MethodSource method = (MethodSource) source;
            return events.scope(method.getClassName()) + "::" + method.getMethodName();
        }
        return source instanceof ClassSource ? events.scope(((ClassSource) source).getClassName()) : "";
    }

    /** A repetition or a dynamic test counts as the method that made it. */
    private TestIdentifier methodOf(TestIdentifier test) {
        TestIdentifier parent = plan.getParent(test).orElse(null);
        if (parent == null) {
            return test;
        }
        TestIdentifier outer = methodOf(parent);
        return outer.getSource().orElse(null) instanceof MethodSource ? outer : test;
    }

    private String scope(TestIdentifier test) {
        return scope(methodOf(test).getSource().orElse(null));
    }

    private void finish(TestIdentifier test) {
        String scope = scope(test);
        if (methodOf(test) == test && events.methods.contains(scope) && left.merge(scope, -1, Integer::sum) == 0) {
            events.send("done", scope);
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        events.send("at", scope(test));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        events.send("failed", scope(test), "Skipped: " + reason, "");
        finish(test);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            String reason = result.getThrowable().map(Throwable::getMessage).orElse("");
            events.send("failed", scope(test), "Skipped: " + reason, "");
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            events.fail(scope(test), result.getThrowable().orElse(new AssertionError("failed")));
        }
        finish(test);
    }
}
