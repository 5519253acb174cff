package dev.ridge.server.dashboard.jobs;

import dev.ridge.api.JobState;
import dev.ridge.formats.Words;
import dev.ridge.server.dashboard.Page;
import dev.ridge.server.dashboard.Pager;
import dev.ridge.server.dashboard.Queries;
import dev.ridge.server.dashboard.Screen;
import dev.ridge.server.dashboard.Show;
import dev.ridge.server.dashboard.Tab;
import dev.ridge.server.dashboard.Visit;
import dev.ridge.server.jobs.JobViews;
import dev.ridge.server.web.Params;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The jobs, newest first, narrowed by {@code state}, {@code owner} and the words of {@code q}. */
@ApplicationScoped
class JobListScreen implements Screen {
    private static final int PER_PAGE = 50;
    private static final int MOST_WORDS = 8;

    private final Queries queries;
    private final JobViews views;

    @CheckedTemplate(basePath = "pages")
    record JobList(Visit visit, List<Tab> states, List<Tab> owners, List<JobLine> lines, Pager pager)
            implements TemplateInstance {}

    JobListScreen(Queries queries, JobViews views) {
        this.queries = queries;
        this.views = views;
    }

    @Override
    public String path() {
        return "/jobs";
    }

    @Override
    public Page show(Visit visit) {
        List<Long> ids = find(visit);
        List<Long> shown = ids.subList(0, Math.min(PER_PAGE, ids.size()));
        List<Tab> states = Stream.concat(
                        Stream.of(Tab.setting(visit, "state", "", "All")),
                        Stream.of(JobState.values())
                                .map(state -> Tab.setting(visit, "state", Words.of(state), Show.heading(state))))
                .toList();
        String me = visit.grant().owner();
        List<Tab> owners = Stream.of("", me, visit.text("owner"))
                .distinct()
                .map(owner -> Tab.setting(
                        visit, "owner", owner, owner.isEmpty() ? "Everyone's" : owner.equals(me) ? "Mine" : owner))
                .toList();
        return new Page(
                Page.Section.JOBS,
                "Jobs",
                true,
                new JobList(
                        visit,
                        states,
                        owners,
                        views.of(shown, visit.grant()).stream()
                                .map(JobLine::new)
                                .toList(),
                        Pager.byCursor(
                                visit,
                                ids.size() > PER_PAGE ? shown.get(PER_PAGE - 1).toString() : null)));
    }

    /** One more than a page holds. It searches only what every user may see, and so no command. */
    private List<Long> find(Visit visit) {
        StringBuilder sql = new StringBuilder("select id from jobs where id < " + Pager.before(visit));
        List<String> arguments = new ArrayList<>();
        Optional.ofNullable(Params.word("state", visit.text("state"), JobState.class))
                .ifPresent(state ->
                        sql.append(" and state = '").append(state.name()).append('\''));
        if (!visit.text("owner").isEmpty()) {
            sql.append(" and owner = ?");
            arguments.add(visit.text("owner"));
        }
        Stream.of(visit.text("q").split("\\s+", -1))
                .filter(word -> !word.isEmpty())
                .limit(MOST_WORDS)
                .forEach(word -> {
                    sql.append(" and concat_ws(' ', id, name, application, owner) ilike ?");
                    arguments.add(Queries.containing(word));
                });
        return queries.list(
                sql + " order by id desc limit " + (PER_PAGE + 1), row -> row.getLong(1), arguments.toArray());
    }
}
