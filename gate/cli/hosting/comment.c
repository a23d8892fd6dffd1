#include "gate/cli/hosting/comment.h"

#include "gate/cli/hosting/review.h"
#include "gate/forge/shared_comment.h"
#include "gate/render/escape.h"

typedef struct {
    Hosting *hosting;
    const Report *report; /* NULL if there is no verdict */
    const CommentPlan *plan;
    StickyPlace place;
    const Matrix *matrix; /* or NULL */
    const VariantList *variants;
} Draft;

/* A run that could not bring the record up to date leaves it as it is, so that a passing fault
 * costs nobody an approval. So does one that missed the comment when it first looked. */
static Shown *choose_shown(const Draft *draft, const CommentState *earlier)
{
    const Decisions *decisions = &draft->hosting->decisions;
    Shown *record = earlier != NULL ? earlier->shown : NULL;
    bool is_of_head = text_equal(shown_last_head(record), draft->place.head->hex);
    if (decisions->shown_is_current && (!is_of_head || decisions->last != NULL))
        return decisions->shown;
    /* A block may be what an accepted gap hid, and a push that passes has outdated the record. */
    Verdict ends_record = is_of_head ? VERDICT_BLOCK : VERDICT_PASS;
    return draft->report != NULL && draft->report->verdict == ends_record ? NULL : record;
}

static char *write_part(const Draft *draft, const char *status_name, const CommentState *earlier)
{
    const Matrix *matrix = draft->matrix;
    g_autoptr(CommentState) state = comment_state_new(status_name, draft->place.head, earlier);
    state->shown = json_incref(choose_shown(draft, earlier));
    state->ticket = matrix != NULL ? g_strdup(matrix->tag->ticket) : NULL;
    state->report = g_strdup(draft->plan->kept_report);
    state->decisions = g_strdup(draft->hosting->decisions.digest);
    const DecisionHelp *help = draft->hosting->help;
    if (help != NULL && help->requested != NULL) {
        g_strfreev(state->requested);
        state->requested = g_strdupv(help->requested);
    }
    if (draft->report != NULL)
        comment_state_remember(state, draft->report);
    g_autofree char *line =
        comment_state_format(state, shared_comment_state_limit(matrix != NULL ? matrix->count : 1));

    MarkdownOptions options = hosting_markdown_options(draft->hosting);
    options.variants = matrix != NULL ? matrix->count : 0;
    options.size_limit = matrix != NULL ? shared_comment_text_limit(matrix->count)
                                        : COMMENT_SIZE_LIMIT - strlen(line);
    g_autofree char *text = draft->report != NULL ? render_markdown(draft->report, &options) : NULL;
    return g_strconcat(line, text, NULL);
}

static char *compose(const char *present, void *data)
{
    const Draft *draft = data;
    const Matrix *matrix = draft->matrix;
    if (matrix == NULL) {
        g_autoptr(CommentState) earlier = comment_state_parse(present ?: "");
        return write_part(draft, draft->place.status_name, earlier);
    }
    g_autoptr(CommentState) earlier = shared_comment_find(present, matrix->own->name);
    g_autofree char *part = write_part(draft, matrix->own->name, earlier);
    /* Others may have reported while this job waited for its turn. */
    g_autoptr(VariantList) latest = matrix_read(matrix, NULL);
    return shared_comment_compose(matrix, &draft->place, latest ?: draft->variants, present, part);
}

bool comment_post(Hosting *hosting, const Notice *notice, const CommentPlan *plan,
                  const Matrix *matrix, const VariantList *variants, GError **error)
{
    const Pull *pull = &hosting->event.pull;
    if (notice->report != NULL && hosting_has_comment(hosting, notice->report))
        hosting_request_reviews(hosting, notice->report);
    if (plan->writing == WRITES_NOTHING)
        return true;
    g_auto(StatusNames) names = status_names_of(hosting, notice->report);
    Draft draft = {hosting, notice->report, plan, {pull->number, names.whole, &pull->head},
                   matrix,  variants};
    const StickyText text = {compose, &draft, plan->writing == WRITES_IF_THERE};
    bool outdated = false;
    if ((matrix != NULL && !shared_comment_await_turn(matrix, &draft.place, variants, error)) ||
        !sticky_write(hosting->forge, &draft.place, &text, &outdated, error))
        return false;
    if (outdated)
        terminal_say("pull request %u has a newer head, so its comment is left alone",
                     pull->number);
    return true;
}
