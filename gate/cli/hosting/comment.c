/* The comment, or a variant's part of it. */
#include "gate/cli/hosting/status.h"
#include "gate/forge/shared_comment.h"
#include "gate/render/escape.h"

typedef struct {
    Hosting *hosting;
    const Report *report; /* NULL if there is no verdict */
    StickyPlace place;
    const Matrix *matrix; /* or NULL */
    const VariantList *variants;
} Draft;

/* A run that could not bring the record up to date leaves it as it is, so that a passing fault
 * costs nobody an approval. So does one that missed the comment when it first looked. */
static Shown *choose_shown(const Draft *draft, const CommentState *earlier)
{
    const Hosting *hosting = draft->hosting;
    bool has_record = earlier != NULL && earlier->shown != NULL &&
                      object_id_equal(&earlier->head, draft->place.head);
    if (hosting->shown_is_current && (!has_record || hosting->comment_state != NULL))
        return hosting->shown;
    bool blocks = draft->report != NULL && draft->report->verdict == VERDICT_BLOCK;
    return has_record && !blocks ? earlier->shown : NULL;
}

static char *write_part(const Draft *draft, const char *status_name, const CommentState *earlier)
{
    const Matrix *matrix = draft->matrix;
    g_autoptr(CommentState) state = comment_state_new(status_name, draft->place.head, earlier);
    state->shown = json_incref(choose_shown(draft, earlier));
    state->ticket = matrix != NULL ? g_strdup(matrix->tag->ticket) : NULL;
    if (draft->report != NULL)
        comment_state_remember(state, draft->report);
    g_autofree char *line =
        comment_state_format(state, shared_comment_state_limit(matrix != NULL ? matrix->count : 1));

    MarkdownOptions options = hosting_markdown_options(draft->hosting);
    options.variants = matrix != NULL ? matrix->count : 0;
    options.size_limit = matrix != NULL ? shared_comment_text_limit(matrix->count)
                                        : COMMENT_SIZE_LIMIT - COMMENT_STATE_SIZE_LIMIT;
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

bool hosting_post_comment(Hosting *hosting, const Notice *notice, const StatusNames *names,
                          const Matrix *matrix, const VariantList *variants, GError **error)
{
    const Pull *pull = &hosting->event.pull;
    Draft draft = {
        hosting, notice->report, {pull->number, names->whole, &pull->head}, matrix, variants};
    bool outdated = false;
    if ((matrix != NULL && !shared_comment_await_turn(matrix, &draft.place, variants, error)) ||
        !sticky_write(hosting->forge, &draft.place, &(StickyText){compose, &draft}, &outdated,
                      error))
        return false;
    if (outdated)
        terminal_say("pull request %u has a newer head, so its comment is left alone",
                     pull->number);
    return true;
}
