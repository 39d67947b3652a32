package org.longshore.e2e.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.longshore.tools.process.Launcher;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium, from the PATH, that can resolve no name but localhost and {@link #OTHER_HOST}. */
public final class Browser implements AutoCloseable {
    /** It leads to loopback, but the browser takes it for another host, with all that this means for a page. */
    public static final String OTHER_HOST = "console.example";

    private static final int MOST_TABS = 200;

    private final ChromeDriver driver;

    public Browser(Path downloads) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--no-proxy-server",
                        "--lang=en-GB",
                        "--host-resolver-rules=MAP " + OTHER_HOST + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost");
        // The tests' certificates are self-signed.
        options.setAcceptInsecureCerts(true);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        program + " is not on the PATH; on Debian, install chromium and chromium-driver"));
    }

    public void open(int port) {
        open("http://localhost:" + port + "/");
    }

    public void back() {
        driver.navigate().back();
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public void doubleClick(String selector) {
        new Actions(driver)
                .doubleClick(driver.findElement(By.cssSelector(selector)))
                .perform();
    }

    public void open(String address) {
        driver.get("about:blank");
        complaints();
        emulate(1280, "light");
        driver.get(address);
    }

    public void emulate(int width, String scheme) {
        resize(width, 800);
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    private void resize(Object width, Object height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** What a person can read in the element. */
    public String text(String selector) {
        return (String) driver.executeScript(
                "const found = document.querySelector(arguments[0]); return found?.checkVisibility() ? found.innerText : ''",
                selector);
    }

    public void awaitText(String selector, String expected) {
        try {
            Await.until(selector + " to show " + expected, () -> text(selector).contains(expected));
        } catch (AssertionError e) {
            throw new AssertionError("The page shows:\n" + text("body") + "\n" + complaints(), e);
        }
    }

    public void awaitHidden(String selector) {
        Await.until(selector + " to go", () -> text(selector).isEmpty());
    }

    public Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Tabs to the control whose name, as a screen reader would say it, has these words. */
    public Browser tabTo(String name) {
        for (int tabs = 0; tabs < MOST_TABS; tabs++) {
            if (focusedName().contains(name)) {
                return this;
            }
            new Actions(driver).sendKeys(Keys.TAB).perform();
        }
        throw new AssertionError("Tab does not reach " + name + " in:\n" + text("body"));
    }

    private String focusedName() {
        try {
            WebElement focused = driver.switchTo().activeElement();
            return Set.of("button", "input").contains(focused.getTagName()) ? focused.getAccessibleName() : "";
        } catch (StaleElementReferenceException redrawn) {
            return "";
        }
    }

    /** Types the text, if any, and presses Enter. */
    public void enter(String... text) {
        new Actions(driver).sendKeys(String.join("", text)).sendKeys(Keys.ENTER).perform();
    }

    /** Script errors, failed loads and breaches of the page's policy, since the last call. */
    public List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Saves the whole page in {@code distribution/target/screenshots}. */
    public void photograph(String name) throws IOException {
        resize(evaluate("innerWidth"), evaluate("document.body.offsetHeight"));
        Path folder = Files.createDirectories(Launcher.home().resolve("distribution/target/screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
