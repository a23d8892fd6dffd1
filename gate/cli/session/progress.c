#include "gate/cli/session/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "gate/render/escape.h"
#include "gate/render/terminal.h"

#define FRAME_TIME (100 * G_TIME_SPAN_MILLISECOND)
enum { USUAL_COLUMNS = 80 };

struct Progress {
    GMutex lock;
    GCond wake;
    GThread *animator; /* NULL unless standard error is a terminal */
    bool stopping;
    unsigned drawn_lines;
    struct {
        gint64 since; /* 0 unless it is running */
        char *activity;
    } stages[STAGE_COUNT];
};

static void append_line(GString *out, const Progress *progress, StageId id, size_t columns)
{
    static const char *const frames[] = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
    gint64 elapsed = g_get_monotonic_time() - progress->stages[id].since;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %-8s %3d s  ", frames[elapsed / FRAME_TIME % G_N_ELEMENTS(frames)],
                    stage_names[id], (int)(elapsed / G_TIME_SPAN_SECOND));
    terminal_append_text(line, progress->stages[id].activity);
    /* A line that wrapped could not be erased. No character is wider than it has bytes. */
    g_autofree char *clipped = text_clip(line->str, columns);
    g_string_append_printf(out, "%s\n", clipped);
}

static void draw(Progress *progress)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autoptr(GString) out = g_string_new(NULL);
    if (progress->drawn_lines > 0)
        g_string_printf(out, "\033[%uA\r\033[J", progress->drawn_lines);
    progress->drawn_lines = 0;
    for (StageId id = 0; id < STAGE_COUNT; id++) {
        if (progress->stages[id].since != 0) {
            append_line(out, progress, id, window.ws_col > 0 ? window.ws_col : USUAL_COLUMNS);
            progress->drawn_lines++;
        }
    }
    fputs(out->str, stderr);
}

static void *animate(void *data)
{
    Progress *progress = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);
    while (!progress->stopping) {
        draw(progress);
        g_cond_wait_until(&progress->wake, &progress->lock, g_get_monotonic_time() + FRAME_TIME);
    }
    return NULL;
}

static void on_update(void *data, StageId id, const char *activity)
{
    Progress *progress = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);
    if (progress->stages[id].since == 0)
        progress->stages[id].since = g_get_monotonic_time();
    if (progress->animator == NULL && activity != NULL &&
        !text_equal(activity, progress->stages[id].activity))
        terminal_say("%s: %s", stage_names[id], activity);
    text_set(&progress->stages[id].activity, activity);
}

static void on_finish(void *data, const StageResult *result)
{
    Progress *progress = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);
    progress->stages[result->id].since = 0;
    g_clear_pointer(&progress->stages[result->id].activity, g_free);
    if (progress->animator != NULL)
        draw(progress);
}

Progress *progress_new(void)
{
    Progress *progress = g_new0(Progress, 1);
    g_mutex_init(&progress->lock);
    g_cond_init(&progress->wake);
    if (terminal_is_interactive(STDERR_FILENO))
        progress->animator = g_thread_try_new("progress", animate, progress, NULL);
    return progress;
}

RunObserver progress_observer(Progress *progress)
{
    return (RunObserver){on_update, on_finish, progress};
}

void progress_free(Progress *progress)
{
    g_mutex_lock(&progress->lock);
    progress->stopping = true;
    g_cond_signal(&progress->wake);
    g_mutex_unlock(&progress->lock);
    if (progress->animator != NULL)
        g_thread_join(progress->animator);
    for (StageId id = 0; id < STAGE_COUNT; id++)
        g_free(progress->stages[id].activity);
    g_cond_clear(&progress->wake);
    g_mutex_clear(&progress->lock);
    g_free(progress);
}
