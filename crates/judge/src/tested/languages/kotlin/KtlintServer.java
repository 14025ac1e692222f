package selloi;

import com.pinterest.ktlint.cli.ruleset.core.api.RuleSetProviderV3;
import com.pinterest.ktlint.rule.engine.api.Code;
import com.pinterest.ktlint.rule.engine.api.EditorConfigDefaults;
import com.pinterest.ktlint.rule.engine.api.EditorConfigOverride;
import com.pinterest.ktlint.rule.engine.api.KtLintParseException;
import com.pinterest.ktlint.rule.engine.api.KtLintRuleEngine;
import com.pinterest.ktlint.rule.engine.core.api.RuleProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import kotlin.Unit;

/** A request is the file to check, the EditorConfig, and perhaps a jar with a teacher's own rules. */
public final class KtlintServer extends Server {
    public static void main(String[] arguments) throws Exception {
        // Without this, the library logs each step to stdout.
        var logger = org.slf4j.LoggerFactory.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME);
        ((ch.qos.logback.classic.Logger) logger).setLevel(ch.qos.logback.classic.Level.OFF);
        new KtlintServer().serve(arguments);
    }

    @Override
    void handle(Path in, Path out, List<String> fields) throws IOException {
        Files.write(in.resolve(".editorconfig"), Files.readAllBytes(in.resolve(fields.get(1))));
        ClassLoader loader = KtlintServer.class.getClassLoader();
        if (fields.size() > 2) {
            loader = new URLClassLoader(new URL[] {in.resolve(fields.get(2)).toUri().toURL()}, loader);
        }
        Set<RuleProvider> rules = new HashSet<>();
        ServiceLoader.load(RuleSetProviderV3.class, loader).forEach(set -> rules.addAll(set.getRuleProviders()));
        KtLintRuleEngine engine = new KtLintRuleEngine(
            rules,
            EditorConfigDefaults.Companion.getEMPTY_EDITOR_CONFIG_DEFAULTS(),
            EditorConfigOverride.Companion.getEMPTY_EDITOR_CONFIG_OVERRIDE(),
            false,
            in.getFileSystem());
        try {
            engine.lint(Code.Companion.fromPath(in.resolve(fields.get(0))), error -> {
                find("", error.getLine(), error.getCol(), "info", error.getRuleId().getValue(), error.getDetail());
                return Unit.INSTANCE;
            });
        } catch (KtLintParseException unparsable) {
            // The compiler explains syntax errors better.
        } finally {
            // The next request has another EditorConfig at the same path.
            engine.trimMemory();
        }
    }
}
