#include "gate/base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "gate/base/file.h"

enum { REMOVAL_TRIES = 50, REMOVAL_PAUSE_US = 100000 };

static char *root;
static pid_t janitor;
static int lifeline = -1;

/* Outlives gate just long enough to clean up: the pipe closes however gate ends. */
G_GNUC_NORETURN static void run_janitor(int pipe_end)
{
    setsid();
    dup2(pipe_end, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char byte;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        ;
    /* Children that die with gate may still be writing. */
    for (int i = 0; i < REMOVAL_TRIES && !file_remove_tree(root, NULL); i++)
        g_usleep(REMOVAL_PAUSE_US);
    _exit(0);
}

static bool create_root(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gate-XXXXXX", NULL);
    int ends[2];
    if (mkdtemp(path) == NULL || (root = realpath(path, NULL)) == NULL ||
        pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error,
                          "cannot make a temporary folder in %s (TMPDIR names another place)",
                          g_get_tmp_dir());
    janitor = fork();
    if (janitor == 0)
        run_janitor(ends[0]);
    close(ends[0]);
    lifeline = ends[1];
    return janitor > 0 || fail_errno(error, "cannot start a process");
}

char *scratch_folder(const char *purpose, GError **error)
{
    static atomic_uint serial;
    if (root == NULL && !create_root(error))
        return NULL;
    g_autofree char *path = g_strdup_printf("%s/%s-%u", root, purpose, ++serial);
    if (mkdir(path, 0700) != 0) {
        fail_errno(error, "cannot make %s", path);
        return NULL;
    }
    return g_steal_pointer(&path);
}

void scratch_remove(void)
{
    if (root == NULL)
        return;
    file_remove_tree(root, NULL);
    if (janitor > 0) {
        kill(janitor, SIGKILL);
        waitpid(janitor, NULL, 0);
    }
    close(g_steal_fd(&lifeline));
    g_clear_pointer(&root, free);
}
