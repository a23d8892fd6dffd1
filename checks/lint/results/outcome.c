#include "checks/lint/results/outcome.h"

#include "checks/lint/results/classify.h"
#include "checks/lint/results/resolve.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"
#include "gate/base/shell_status.h"

enum {
    STATUS_LAST_SIGNAL = EXIT_BY_SIGNAL + 64,
    TAIL_LINES = 8,
    TAIL_LINE_LIMIT = 300,
    DECIMAL = 10,
};

typedef struct {
    int status;
    Blob *out, *err;
    Blob *report; /* NULL if it wrote none */
} Batch;

static void batch_clear(Batch *batch)
{
    g_clear_pointer(&batch->out, blob_free);
    g_clear_pointer(&batch->err, blob_free);
    g_clear_pointer(&batch->report, blob_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

static Blob *read_part(const LintOutput *run, unsigned number, const char *part, GError **error)
{
    g_autofree char *path = g_strdup_printf("out/%u.%s", number, part);
    return file_read_beneath(run->folder, path, LINT_OUTPUT_LIMIT, error);
}

static bool batch_load(Batch *batch, const LintOutput *run, unsigned number, GError **error)
{
    g_autoptr(Blob) status = read_part(run, number, "status", NULL);
    if (status == NULL || !g_ascii_isdigit(status->bytes[0]))
        return fail(error, GATE_ERROR_INPUT, "did not finish");
    batch->status = (int)MIN(g_ascii_strtoull(status->bytes, NULL, DECIMAL), G_MAXUINT8);
    g_autoptr(GError) why = NULL;
    batch->report = read_part(run, number, "report", &why);
    if (!error_is(why, GATE_ERROR_LIMIT) && (batch->out = read_part(run, number, "out", NULL)))
        batch->err = read_part(run, number, "err", NULL);
    if (batch->err == NULL)
        return fail(error, GATE_ERROR_LIMIT, "left no output, or more than %zu MiB of it",
                    LINT_OUTPUT_LIMIT / MIB);
    return true;
}

/* Only whole lines: half of a secret would get past the scrubber. */
static char *output_tail(const Batch *batch)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    const Blob *streams[] = {batch->out, batch->err};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        for (Line line = {0}; text_next_line(streams[i], &line);) {
            if (line.length > 0 && line.length <= TAIL_LINE_LIMIT)
                g_ptr_array_add(lines, g_strndup(line.start, line.length));
            if (lines->len > TAIL_LINES)
                g_ptr_array_remove_index(lines, 0);
        }
    }
    g_autofree char *tail = list_join(lines, "\n");
    return lines->len > 0 ? regex_remove_colours(tail) : NULL;
}

static bool looks_like_sarif(const Blob *output)
{
    g_autoptr(Blob) text = text_decode(output, NULL);
    return text != NULL && text->bytes[strspn(text->bytes, " \t\r\n")] == '{' &&
           strstr(text->bytes, "\"runs\"") != NULL;
}

static const DiagnosticFormat *format_of(const LintOutput *run, const Batch *batch)
{
    if (run->linter != NULL)
        return run->linter->format;
    if (run->lenient)
        return &diagnostics_listing;
    bool sarif = run->format == LINT_FORMAT_SARIF ||
                 (run->format == LINT_FORMAT_AUTO &&
                  looks_like_sarif(batch->report != NULL ? batch->report : batch->out));
    return sarif ? &diagnostics_sarif : &diagnostics_gnu;
}

static bool parse_batch(const LintOutput *run, const Batch *batch, const DiagnosticFormat *format,
                        DiagnosticList *found, GError **error)
{
    if (batch->report != NULL) {
        const Blob report = {"its report", batch->report->bytes, batch->report->size};
        return format->parse(&report, found, error);
    }
    if (run->has_report && !format->is_lines)
        return fail(error, GATE_ERROR_NOT_FOUND, "it wrote no report");
    const Blob out = {"its output", batch->out->bytes, batch->out->size};
    return format->parse(&out, found, error) &&
           (!format->is_lines || format->parse(batch->err, found, error));
}

static bool is_noise(const LintOutput *run, const DiagnosticFormat *format,
                     const Diagnostic *diagnostic)
{
    return (format->is_lines && diagnostic->path == NULL) ||
           (run->linter != NULL && run->linter->notes_are_comments &&
            diagnostic->severity == LINT_REMARK && text_empty(diagnostic->code));
}

static bool read_diagnostics(const LintOutput *run, const Batch *batch, DiagnosticList *all,
                             GError **error)
{
    const DiagnosticFormat *format = format_of(run, batch);
    g_autoptr(DiagnosticList) found = diagnostic_list_new();
    bool parsed = parse_batch(run, batch, format, found, error);
    diagnostics_resolve(found, run);
    for (guint i = 0; i < found->len; i++) {
        if (!is_noise(run, format, found->pdata[i]))
            g_ptr_array_add(all, g_steal_pointer(&found->pdata[i]));
    }
    return parsed;
}

/* Python, Go, Rust and Java can exit as they do for findings after an uncaught error. */
static bool has_crashed(const Batch *batch)
{
    const GRegex *trace = REGEX("(?m)^(Traceback \\(most recent call last\\)|goroutine \\d+ \\[|"
                                "thread '[^'\\n]*+'[^\\n]{0,40} panicked|Exception in thread )");
    if (batch->status > EXIT_NOT_FOUND && batch->status <= STATUS_LAST_SIGNAL)
        return true;
    return batch->status != 0 && regex_finds_in(trace, batch->err->bytes, batch->err->size);
}

static bool judge_batch(const LintOutput *run, const Batch *batch, DiagnosticList *all,
                        GError **error)
{
    if (shell_could_not_start(batch->status))
        return fail(error, GATE_ERROR_NOT_FOUND, "is not installed, or cannot be started");
    guint known = all->len;
    g_autoptr(GError) unreadable = NULL;
    bool by_status = run->format == LINT_FORMAT_EXIT;
    if (!by_status && !linter_is_formatter(run->linter))
        read_diagnostics(run, batch, all, &unreadable);
    if (has_crashed(batch))
        return fail(error, GATE_ERROR_SYSTEM, "crashed (exit status %d)", batch->status);
    int failure_status = run->linter != NULL ? run->linter->failure_status : 0;
    if (failure_status != 0 && batch->status >= failure_status)
        return fail(error, GATE_ERROR_SYSTEM, "failed (exit status %d)", batch->status);
    if (unreadable != NULL)
        return fail(error, GATE_ERROR_INPUT, "exited %d, and %s", batch->status,
                    unreadable->message);
    if (batch->status != 0 && all->len == known && !by_status && !run->lenient)
        return fail(error, GATE_ERROR_INPUT, "exited %d with no finding that gate can read",
                    batch->status);
    return true;
}

static char *key_of(const Diagnostic *diagnostic)
{
    return g_strdup_printf("%u:%u:%s:%s", diagnostic->line, diagnostic->column, diagnostic->code,
                           diagnostic->path ?: "");
}

/* Gives the diagnostics from `first` on the fixes that the linter listed apart, and no others. */
static void read_fixes(const LintOutput *run, unsigned number, DiagnosticList *all, guint first)
{
    g_autoptr(Blob) output = read_part(run, number, "report.fixes", NULL);
    g_autoptr(DiagnosticList) listed = diagnostic_list_new();
    if (output != NULL && run->linter->fix_format->parse(output, listed, NULL))
        diagnostics_resolve(listed, run);
    g_autoptr(GTree) by_key = string_map_new(NULL);
    FOR_EACH(Diagnostic, diagnostic, listed) {
        g_autofree char *key = key_of(diagnostic);
        string_map_put(by_key, key, diagnostic->fix);
    }
    for (guint i = first; i < all->len; i++) {
        Diagnostic *diagnostic = all->pdata[i];
        g_autofree char *key = key_of(diagnostic);
        GArray *fix = g_tree_lookup(by_key, key);
        g_clear_pointer(&diagnostic->fix, g_array_unref);
        diagnostic->fix = fix != NULL ? g_array_ref(fix) : NULL;
    }
}

static void read_batch(const LintOutput *run, unsigned number, LintOutcome *outcome)
{
    g_auto(Batch) batch = {0};
    g_autoptr(GError) why = NULL;
    bool loaded = batch_load(&batch, run, number, &why);
    guint first = outcome->diagnostics->len;
    if (loaded)
        judge_batch(run, &batch, outcome->diagnostics, &why);
    if (run->linter != NULL && run->linter->fix_format != NULL)
        read_fixes(run, number, outcome->diagnostics, first);
    outcome->status = MAX(outcome->status, batch.status);
    if (outcome->failure != NULL)
        return;
    if (loaded && (why != NULL || batch.status != 0)) {
        g_free(outcome->output_tail);
        outcome->output_tail = output_tail(&batch);
    }
    if (why != NULL)
        outcome->failure = g_strdup(why->message);
    outcome->missing = loaded && shell_could_not_start(batch.status);
    outcome->output_unreadable = loaded && error_is(why, GATE_ERROR_INPUT);
}

/* A header or a module of several targets is reported once for each. */
static DiagnosticList *without_repeats(DiagnosticList *diagnostics)
{
    DiagnosticList *distinct = diagnostic_list_new();
    g_autoptr(GTree) seen = string_map_new(NULL);
    for (guint i = 0; i < diagnostics->len; i++) {
        const Diagnostic *item = diagnostics->pdata[i];
        g_autofree char *key = g_strdup_printf("%s\n%u:%u\n%s\n%s", item->path ? item->path : "",
                                               item->line, item->column, item->code, item->message);
        if (string_map_add(seen, key))
            g_ptr_array_add(distinct, g_steal_pointer(&diagnostics->pdata[i]));
    }
    return distinct;
}

LintOutcome *lint_outcome_read(const LintOutput *run)
{
    g_autoptr(DiagnosticList) all = diagnostic_list_new();
    LintOutcome *outcome = g_new0(LintOutcome, 1);
    outcome->diagnostics = all;
    for (unsigned number = 1; number <= run->batches; number++)
        read_batch(run, number, outcome);
    outcome->diagnostics = without_repeats(all);
    if (run->linter != NULL)
        diagnostics_classify(outcome->diagnostics, run->linter);
    return outcome;
}

void lint_outcome_free(LintOutcome *outcome)
{
    g_ptr_array_unref(outcome->diagnostics);
    g_free(outcome->failure);
    g_free(outcome->output_tail);
    g_free(outcome);
}
