package selloi;

import com.puppycrawl.tools.checkstyle.Checker;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader.IgnoredModulesOptions;
import com.puppycrawl.tools.checkstyle.PropertiesExpander;
import com.puppycrawl.tools.checkstyle.api.AuditEvent;
import com.puppycrawl.tools.checkstyle.api.AuditListener;
import com.puppycrawl.tools.checkstyle.api.CheckstyleException;
import com.puppycrawl.tools.checkstyle.api.SeverityLevel;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** A request is the file to check and the configuration. */
public final class CheckstyleServer extends Server implements AuditListener {
    public static void main(String[] arguments) throws Exception {
        new CheckstyleServer().serve(arguments);
    }

    @Override
    void handle(Path in, Path out, List<String> fields) {
        Path configuration = in.resolve(fields.get(1));
        Properties properties = new Properties();
        properties.setProperty("config_loc", configuration.getParent().toString());
        Checker checker = new Checker();
        checker.setModuleClassLoader(Checker.class.getClassLoader());
        checker.addListener(this);
        try {
            checker.configure(ConfigurationLoader.loadConfiguration(
                configuration.toString(), new PropertiesExpander(properties), IgnoredModulesOptions.OMIT));
        } catch (CheckstyleException mistake) {
            find(fields.get(1), 0, 0, "error", "configuration", mistake.getMessage());
            return;
        }
        try {
            checker.process(List.of(in.resolve(fields.get(0)).toFile()));
        } catch (CheckstyleException unparsable) {
            // The compiler explains syntax errors better.
        } finally {
            checker.destroy();
        }
    }

    @Override
    public void addError(AuditEvent event) {
        if (event.getSeverityLevel() != SeverityLevel.IGNORE) {
            String severity = event.getSeverityLevel().getName();
            find("", event.getLine(), event.getColumn(), severity, event.getSourceName(), event.getMessage());
        }
    }

    @Override
    public void addException(AuditEvent event, Throwable error) {
    }

    @Override
    public void auditStarted(AuditEvent event) {
    }

    @Override
    public void auditFinished(AuditEvent event) {
    }

    @Override
    public void fileStarted(AuditEvent event) {
    }

    @Override
    public void fileFinished(AuditEvent event) {
    }
}
