/* The worker's side. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks/catalogue.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"
#include "gate/core/change_encoding.h"
#include "gate/git/libgit2.h"
#include "gate/sandbox/confine_worker.h"
#include "stages/engine/fork_server.h"
#include "stages/engine/worker.h"

static bool run_check(const Check *check, CheckOutput *output, GError **error)
{
    g_autoptr(Blob) bytes = file_read_fd(STDIN_FILENO, "the request", WORKER_REPLY_LIMIT, error);
    g_autoptr(json_t) request =
        bytes != NULL ? json_loads(bytes->bytes, JSON_ALLOW_NUL, NULL) : NULL;
    if (request == NULL)
        return false;
    g_autoptr(Change) change = change_decode(bytes->bytes + strlen(bytes->bytes) + 1);
    g_clear_pointer(&bytes, blob_free);
    g_autofree char *directory = g_strcompress(json_get_text(request, "view"));
    const Blob source =
        blob_of_string(json_get_text(request, "policy_name"), json_get_text(request, "policy"));
    g_autoptr(View) view = view_open(directory, error);
    g_autoptr(Policy) policy =
        view != NULL ? policy_parse(&source, catalogue_rules(), error) : NULL;
    const CheckInput input = {view, change, policy, json_object_get(request, "arguments")};
    return policy != NULL && check->run(&input, output, error) && regex_check(error);
}

static void send_record(json_t *record)
{
    json_dumpf(record, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(record);
}

static bool work(const char *check_name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = json_object();
    CheckOutput output = {findings, facts};
    const Check *check = catalogue_find_check(check_name);
    bool done = check != NULL && confine_worker(&error) && run_check(check, &output, &error);
    FOR_EACH(const Finding, finding, findings)
        send_record(json_pack("{s:o}", "finding", finding_to_json(finding)));
    if (done)
        send_record(json_pack("{s:O}", "facts", facts));
    else if (error != NULL)
        send_record(
            json_pack("{s:o,s:i}", "error", json_text(error->message), "code", error->code));
    return fflush(stdout) == 0 && done;
}

int worker_main(char *title)
{
    /* Otherwise a thread's heap grows by one page, and one system call, at a time. */
    mallopt(M_TOP_PAD, 16 * MIB);
    /* Merging the freed nodes of a syntax tree later costs more than doing so at once. */
    mallopt(M_MXFAST, 0);
    /* Both read the environment of the machine, which confinement takes away. */
    libgit2_start();
    json_object_seed(0);
    catalogue_rules();

    int status = fork_server_serve(title) && work(title) ? EXIT_SUCCESS : EXIT_FAILURE;
#ifndef __SANITIZE_ADDRESS__
    /* The libraries' exit handlers only free memory, and gate is waiting. */
    _exit(status);
#endif
    return status;
}
