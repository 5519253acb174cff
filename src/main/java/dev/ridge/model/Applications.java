package dev.ridge.model;

import static java.util.Objects.requireNonNullElseGet;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The run times of users' programs. */
final class Applications {
    private static final int MAX_APPLICATIONS = 10_000;
    private static final int MAX_WITNESSES = 128;

    /** What a modest card is taken to need for a job while none has finished, and how far off such a guess may be. */
    private static final double GUESS_SECONDS = 60;

    private static final double GUESS_MARGIN = Math.log(30);

    /** An application whose name starts with the same word, as resnet-18 and resnet-50 do, counts as this many others. */
    private static final double NAMESAKE_CREDIT = 4;

    private static final Pattern FIRST_WORD = Pattern.compile("(?:.*/)?(\\p{L}*).*");

    private final Function<String, Strength> strengths;
    private final Map<String, ApplicationModel> applications = Recent.map(MAX_APPLICATIONS);

    /** Those that last ran, of the applications that have run on several models. */
    private final Map<String, Witness> witnesses = Recent.map(MAX_WITNESSES);

    private final Recent<Double> modestSeconds = new Recent<>(31);

    private record Witness(String firstWord, ApplicationModel model) {}

    /** An application's time on a model over its mean time on those where it has run, until there is news. */
    private final Map<String, Map<String, Carry>> carries = Recent.map(MAX_APPLICATIONS);

    /** Whose predictions a run is worth making anew. */
    enum News {
        /** Those of its application on its model. */
        TO_MODEL,
        /** Also those on other models: it is the second, fourth, eighth and so on there. */
        TO_APPLICATION,
        /** Also what other applications borrow: it is the first there. */
        TO_ALL
    }

    private record Carry(LogFactor overMean, @Nullable Limit limit) {}

    Applications(Function<String, Strength> strengths) {
        this.strengths = strengths;
    }

    News learn(String model, Work.Program program, double seconds, boolean imported) {
        ApplicationModel application = application(program.application());
        News news = application.learn(model, program, seconds, imported);
        if (application.models() > 1) {
            witnesses.put(program.application(), new Witness(firstWord(program.application()), application));
        }
        modestSeconds.add(seconds * strengths.apply(model).overall());
        if (news == News.TO_ALL) {
            carries.clear();
        } else if (news == News.TO_APPLICATION) {
            carries.remove(program.application());
        }
        return news;
    }

    void failed(String application, String model, double leastSecondsPerUnit) {
        application(application).failed(model, leastSecondsPerUnit);
    }

    /** On a device that takes {@code pace} times as long as its model does. Asking leaves no trace of the application. */
    Prediction predict(Work.Program program, String model, LogFactor pace) {
        ApplicationModel application =
                requireNonNullElseGet(applications.get(program.application()), ApplicationModel::new);
        Optional<RunTimes> own = application.runs(model, program.gpus());
        if (own.isPresent()) {
            RunTimeCurve curve = own.get().curve();
            Limit limit = curve.mostlyStartUp(program.units())
                    ? Limit.LAUNCH
                    : carry(program.application(), application, model).limit();
            return Prediction.of(
                    curve.at(program.units()).times(pace),
                    own.get().basis(),
                    limit,
                    own.get().count());
        }
        Map<String, LogFactor> known = application.onEachModel(program.units(), program.gpus());
        if (known.isEmpty()) {
            LogFactor guess = new LogFactor(
                            Math.log(modestSeconds.medianOr(seconds -> seconds, GUESS_SECONDS)
                                    / strengths.apply(model).overall()),
                            GUESS_MARGIN)
                    .times(application.scaling(1, program.gpus(), program.units()));
            return Prediction.of(
                            atLeast(guess.times(pace), application.leastSeconds(model, program.units())),
                            Prediction.Basis.GUESS,
                            null,
                            0)
                    .untried(application.failures(model), 1);
        }
        Carry carry = carry(program.application(), application, model);
        LogFactor carried = requireNonNullElseGet(
                known.get(model),
                () -> carry.overMean()
                        .times(new LogFactor(
                                known.values().stream()
                                        .mapToDouble(LogFactor::value)
                                        .average()
                                        .orElseThrow(),
                                known.values().stream()
                                        .mapToDouble(LogFactor::margin)
                                        .min()
                                        .orElseThrow())));
        double least = application.leastSeconds(model, program.units());
        // The more often an application is run, the more it is worth to find that it has a better home, up to the fast
        // end of the interval. The stake is
        // never more than its work so far.
        double hope = Math.exp(-carried.margin()
                / LogFactor.DEVIATIONS
                * Math.min(LogFactor.DEVIATIONS, Math.sqrt(2 * Math.log(1.0 + application.successes()))));
        return Prediction.of(atLeast(carried.times(pace), least), Prediction.Basis.OTHER_MODELS, carry.limit(), 0)
                .untried(
                        application.failures(model),
                        program.named() && least == 0 && program.units() <= application.unitsDone() ? hope : 1);
    }

    private Carry carry(String name, ApplicationModel application, String model) {
        return carries.computeIfAbsent(name, key -> new HashMap<>()).computeIfAbsent(model, key -> {
            Map<String, Double> known = application.profile();
            Analogy analogy = new Analogy(known, model, strengths);
            String word = firstWord(name);
            witnesses.forEach((other, witness) -> {
                if (!other.equals(name) && !known.containsKey(model)) {
                    analogy.hear(
                            !word.isEmpty() && witness.firstWord().equals(word) ? NAMESAKE_CREDIT : 1,
                            witness.model().profile()::get);
                }
            });
            return new Carry(
                    analogy.seconds()
                            .times(new LogFactor(
                                    -known.values().stream()
                                            .mapToDouble(seconds -> seconds)
                                            .average()
                                            .orElseThrow(),
                                    0)),
                    analogy.limit().orElse(null));
        });
    }

    private static LogFactor atLeast(LogFactor seconds, double least) {
        return least > seconds.factor() ? new LogFactor(Math.log(least), seconds.margin()) : seconds;
    }

    private ApplicationModel application(String name) {
        return applications.computeIfAbsent(name, key -> new ApplicationModel());
    }

    private static String firstWord(String name) {
        Matcher matcher = FIRST_WORD.matcher(name);
        return matcher.matches() ? matcher.group(1).toLowerCase(Locale.ROOT) : "";
    }
}
