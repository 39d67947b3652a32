package org.longshore.aci.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.longshore.config.Config;
import org.longshore.config.FilterKeys;
import org.longshore.config.ScriptKeys;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Validation;
import org.longshore.config.Value;
import org.longshore.lua.Step;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;

/** Lays a request's settings over the config file: first {@code Config=}, then single parameters. */
public final class Overrides {
    public static final Parameter<String> CONFIG = Parameter.text(
            "Config", "Base64 config text that is laid over the file. It may change only overridable settings.");
    private static final Pattern QUALIFIED = Pattern.compile("\\[([^\\]]+)]\\s*(.+)");

    /** Parameters of the protocol itself, which are never taken for a script's key. */
    private static final Pattern COMMON = Pattern.compile(
            "(?i)a|action|FetchAction|Sync|RequestID|Config|ConfigSection"
                    + "|ResponseFormat|ActionID|EncryptResponse|Output|FileName|Template|TemplateParamCSVs|ForceTemplateRefresh");

    private final Setup setup;
    private final ScriptKeys scriptKeys;
    private Config config;

    private Overrides(Setup setup) {
        this.setup = setup;
        this.config = setup.config();
        this.scriptKeys = new ScriptKeys(config, setup.declared());
    }

    /** Refuses any setting that is not declared overridable. */
    public static Config apply(Setup setup, ActionSpec spec, Call call) {
        Overrides overrides = new Overrides(setup);
        call.find(CONFIG).ifPresent(overrides::layText);
        call.parameters().forEach((name, value) -> {
            if (spec.parameters().stream()
                    .noneMatch(parameter -> parameter.name().equalsIgnoreCase(name))) {
                overrides.layParameter(spec, name, value.strip());
            }
        });
        return overrides.config;
    }

    private void layText(String base64) {
        String text;
        try {
            text = new String(
                    Base64.getDecoder().decode(base64.replaceAll("[\r\n]", "").replace(' ', '+')), UTF_8);
        } catch (IllegalArgumentException e) {
            throw Failure.invalid("the parameter Config must be base64");
        }
        Config overlay = config.parseOverlay(text, "Config");
        overlay.sections().forEach(section -> overlay.values(section).forEach(value -> lay(section, value)));
    }

    private void layParameter(ActionSpec spec, String name, String text) {
        Matcher qualified = QUALIFIED.matcher(name);
        if (qualified.matches()) {
            lay(qualified.group(1).strip(), new Value(qualified.group(2), text, "the request", config.folder()));
        } else if (declared(name).isPresent() || isScriptKey(name)) {
            lay(Config.EVERY_TASK, new Value(name, text, "the request", config.folder()));
        } else {
            // Clients send parameters that we have no use for. But a mistyped DryRun must not start a real run.
            Stream<String> known = Stream.concat(
                    spec.parameters().stream().map(Parameter::name),
                    setup.declared().stream().filter(Setting::overridable).map(Setting::name));
            Validation.nearMiss(name, known).ifPresent(meant -> {
                throw Failure.invalid("unknown parameter " + name + "; did you mean " + meant + "?");
            });
            if (FilterKeys.wouldLeaveFilesOut(new Value(name, text, "the request", config.folder()))) {
                throw Failure.invalid("unknown parameter " + name + " looks like a filter, and would have no effect. "
                        + FilterKeys.ADVICE);
            }
        }
    }

    /** A script may build a key's name, so any key of the config file counts too. */
    private boolean isScriptKey(String name) {
        return !COMMON.matcher(name).matches()
                && (config.sections().stream()
                                .anyMatch(section -> config.find(section, name).isPresent())
                        || scriptKeys.isRead(Config.EVERY_TASK, name));
    }

    private void lay(String section, Value value) {
        Setting<?> setting = declared(value.key())
                .filter(found -> found.overridable() && found.name().equalsIgnoreCase(value.key()))
                .orElse(null);
        // Comparing with the file would let a caller guess at its secrets, so even a repeat of it is refused.
        if (setting == null) {
            throw Failure.denied(
                    "a request cannot set " + value.key() + (section.isEmpty() ? "" : " in [" + section + "]")
                            + "; set it in the config file. Help lists the settings that can be overridden");
        }
        // A filter under a mistyped task name must not start a run without that filter.
        if (!setting.isReadFrom(section, config)) {
            throw Failure.invalid(value.key() + " has no effect in [" + section + "]; name one of the tasks "
                    + String.join(", ", config.tasks()));
        }
        setting.check(value);
        if (setting.type().equals(Step.LIST)) {
            appendSteps(setting, section, value);
        } else {
            config = config.with(section, value);
        }
    }

    /** A request may add fields after the configured steps. It can neither name a script nor take one away. */
    private void appendSteps(Setting<?> setting, String section, Value value) {
        if (!Step.LIST.read(value).stream().allMatch(Step.Meta.class::isInstance)) {
            throw Failure.denied("a request cannot name a script in " + setting.name()
                    + "; it may only add META steps. Name the script in the config file");
        }
        for (String task : config.tasks()) {
            if (section.equalsIgnoreCase(task) || config.tasks().stream().noneMatch(section::equalsIgnoreCase)) {
                Value configured = new Settings(config, task)
                        .written(setting)
                        .orElse(new Value(value.key(), "", value.origin(), value.folder()));
                config = config.with(
                        task,
                        new Value(
                                setting.name(),
                                configured.text() + " ," + value.text(),
                                value.origin(),
                                configured.folder()));
            }
        }
    }

    private Optional<Setting<?>> declared(String name) {
        return setup.declared().stream()
                .filter(setting -> setting.isNamed(name))
                .findFirst();
    }
}
