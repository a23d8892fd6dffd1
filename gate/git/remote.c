#include "gate/git/remote.h"

#include <signal.h>
#include <time.h>

#include "gate/base/cancel.h"
#include "gate/base/text.h"
#include "gate/git/libgit2.h"

#define CAN_DEEPEN (LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 7)

enum { DEFAULT_SILENCE_SECONDS = 120 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)

typedef struct {
    const Remote *remote;
    timer_t watchdog;
    bool asked_for_login;
} FetchState;

/* Older libgit2 waits for ever on a silent server. A signal breaks the call that it waits in. */
static volatile sig_atomic_t went_silent;

static void on_silence(G_GNUC_UNUSED int number)
{
    went_silent = true;
}

static int note_progress(FetchState *fetch)
{
    const struct itimerspec timeout = {
        .it_value.tv_sec = fetch->remote->silence_seconds ?: DEFAULT_SILENCE_SECONDS,
        .it_interval.tv_sec = 1,
    };
    went_silent = false;
    timer_settime(fetch->watchdog, 0, &timeout, NULL);
    return cancel_requested() ? GIT_EUSER : 0;
}

static bool start_watchdog(FetchState *fetch, GError **error)
{
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = on_silence}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
    if (timer_create(CLOCK_MONOTONIC, &event, &fetch->watchdog) != 0)
        return fail_errno(error, "cannot set a timer");
    note_progress(fetch);
    return true;
}

static int on_transfer(G_GNUC_UNUSED const git_indexer_progress *progress, void *data)
{
    return note_progress(data);
}

static int on_message(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED int length, void *data)
{
    return note_progress(data);
}

static int on_login(git_credential **credential, G_GNUC_UNUSED const char *url,
                    G_GNUC_UNUSED const char *user, unsigned allowed, void *data)
{
    FetchState *fetch = data;
    const Remote *remote = fetch->remote;
    bool refused = fetch->asked_for_login;
    fetch->asked_for_login = true;
    if (refused || remote->token == NULL || !(allowed & GIT_CREDENTIAL_USERPASS_PLAINTEXT))
        return GIT_EAUTH;
    return git_credential_userpass_plaintext_new(credential, remote->user, remote->token);
}

static bool is_http(const Remote *remote)
{
    return strings_contain(STRINGS("http", "https"), g_uri_peek_scheme(remote->url));
}

bool remote_can_limit_depth(const Remote *remote)
{
    return CAN_DEEPEN && is_http(remote);
}

static git_fetch_options options_for(FetchState *fetch, G_GNUC_UNUSED int depth)
{
    git_fetch_options options;
    git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
    options.callbacks.credentials = on_login;
    options.callbacks.transfer_progress = on_transfer;
    options.callbacks.sideband_progress = on_message;
    options.callbacks.payload = fetch;
    options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
    options.update_fetchhead = 0;
    options.proxy_opts.type = GIT_PROXY_AUTO;
    /* This still follows a redirect within the host. */
    options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
#if CAN_DEEPEN
    options.depth = depth;
#endif
    return options;
}

static bool explain(const FetchState *fetch, int result, GError **error)
{
    const Remote *remote = fetch->remote;
    if (!cancel_check(error))
        return false;
    if (went_silent)
        return fail(error, GATE_ERROR_NETWORK, "cannot fetch from %s: it stopped answering",
                    remote->name);
    if (result == GIT_EAUTH)
        return fail(error, GATE_ERROR_DENIED,
                    "cannot fetch from %s: %s; set GATE_TOKEN to a token that can read it",
                    remote->name,
                    remote->token != NULL ? "it refused the token" : "it wants a login");
    const git_error *cause = git_error_last();
    const char *reason = cause != NULL ? cause->message : "libgit2 gave no reason";
    const char *remedy = "";
    if (g_str_has_suffix(reason, "404"))
        remedy = "; check the URL, and that GATE_TOKEN can read it";
    else if (strstr(reason, "certificate") != NULL)
        remedy = "; for a private authority, set SSL_CERT_FILE to its certificate";
    return fail(error, GATE_ERROR_NETWORK, "cannot fetch from %s: %s%s", remote->name, reason,
                remedy);
}

bool remote_fetch(View *view, const Remote *remote, Strings refspecs, int depth, GError **error)
{
    FetchState fetch = {.remote = remote};
    bool secure = text_equal(g_uri_peek_scheme(remote->url), "https");
    if ((secure && !libgit2_load_certificates(error)) || !start_watchdog(&fetch, error))
        return false;
    const git_fetch_options options = options_for(&fetch, depth);
    const git_strarray wanted = {(char **)refspecs, g_strv_length((char **)refspecs)};
    g_autoptr(git_remote) server = NULL;
    const git_remote_create_options unnamed = {GIT_REMOTE_CREATE_OPTIONS_VERSION,
                                               .repository = view_repository(view),
                                               .flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF};
    int result = git_remote_create_with_opts(&server, remote->url, &unnamed);
    if (result == 0)
        result = git_remote_fetch(server, &wanted, &options, NULL);
    timer_delete(fetch.watchdog);
    return result >= 0 || explain(&fetch, result, error);
}
