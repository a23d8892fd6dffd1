/* The worker's side. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks/catalogue.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"
#include "gate/git/history.h"
#include "gate/git/libgit2.h"
#include "gate/sandbox/confine_worker.h"
#include "stages/engine/fork_server.h"
#include "stages/engine/worker.h"

static json_t *read_request(GError **error)
{
    g_autoptr(Blob) text = file_read_fd(STDIN_FILENO, "the request", WORKER_REPLY_LIMIT, error);
    return text != NULL ? json_loadb(text->bytes, text->size, JSON_ALLOW_NUL, NULL) : NULL;
}

static Change *load_change(View *view, const json_t *request, GError **error)
{
    ObjectId base;
    ObjectId head;
    object_id_parse(&base, json_get_text(request, "base"));
    object_id_parse(&head, json_get_text(request, "head"));
    ChangeKind kind = (ChangeKind)json_get_int(request, "kind");
    Change *change = kind == CHANGE_PULL ? history_load_change(view, &base, &head, error)
                                         : history_load_snapshot(view, &head, kind, error);
    if (change != NULL)
        text_set(&change->base_name, json_get_text(request, "base_name"));
    return change;
}

static bool run_check(const Check *check, const json_t *request, CheckOutput *output,
                      GError **error)
{
    g_autofree char *directory = g_strcompress(json_get_text(request, "view"));
    const Blob source =
        blob_of_string(json_get_text(request, "policy_name"), json_get_text(request, "policy"));
    g_autoptr(View) view = view_open(directory, error);
    g_autoptr(Policy) policy =
        view != NULL ? policy_parse(&source, catalogue_rules(), error) : NULL;
    g_autoptr(Change) change = policy != NULL ? load_change(view, request, error) : NULL;
    const CheckInput input = {view, change, policy, json_object_get(request, "arguments")};
    return change != NULL && check->run(&input, output, error) && regex_check(error);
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
    g_autoptr(json_t) request = read_request(&error);
    bool done = check != NULL && request != NULL && confine_worker(&error) &&
                run_check(check, request, &output, &error);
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
