#include "checks/risky/shell/shell.h"

#include "checks/risky/hazards.h"
#include "checks/risky/shell/shell_words.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { FIRST_LINE_LIMIT = 200 };

typedef struct {
    const char *node_type;
    const char *trigger; /* a regex; a script that it does not match is not parsed for this row */
    const char *words;   /* a regex for the node's words */
    const Hazard *hazard;
    const char *subject; /* NULL for the first word */
    bool only_in_files;  /* a build step has its machine to itself */
} ShellPattern;

static const Hazard evaluates = {RISK_EVAL, "runs a variable's text as code",
                                 "Keep the command in an array and run it as `\"${command[@]}\"`."};
static const Hazard nested_shell = {RISK_SHELL,
                                    "pastes a variable into the command of another shell",
                                    "Pass it as an argument: `sh -c 'use \"$1\"' sh \"$value\"`."};
static const Hazard sql = {
    RISK_SQL, "is given SQL with a variable pasted into it",
    "Pass the value as a parameter, such as `psql -v name=value` with `:'name'`."};
static const Hazard absolute_paths = {RISK_FILE,
                                      "lets an archive's entries land outside the target folder",
                                      "Drop `-P` and `--absolute-names`."};
static const Hazard temporary = {RISK_FILE,
                                 "is written under a name that another user can take first",
                                 "Create the file with `mktemp`, without `-u`."};
static const Hazard privileged = {RISK_CONTAINER, "starts a container with access to its host",
                                  "Grant only the device, port or folder that it needs."};

#define SHELL "(ba|da|z|k)?sh"
#define INTERPRETER "(" SHELL "|python[\\d.]*|perl|ruby|node|php)"
#define DOWNLOADS "curl|wget"
/* An interpreter that is given no script, and so runs its standard input. */
#define RUNS_INPUT "^" INTERPRETER "( -[a-bd-z]+| --\\w+)*( (-|--|-s|/dev/stdin)( .*)?)?$"

static const ShellPattern patterns[] = {
    {"command", DOWNLOADS,
     "^(eval|source|\\.|" INTERPRETER ")( -\\S+)* (<+" SHELL_SPACE "?)?" SHELL_DOWNLOAD,
     &hazard_download},
    {"command", DOWNLOADS, "^" SHELL " -\\w*c \\S*(curl|wget)\\S*\\|" SHELL_SPACE "*" SHELL "\\b",
     &hazard_download},
    {"redirected_statement", "<\\s*<\\((" DOWNLOADS ")",
     "^" SHELL SHELL_SPACE "*<" SHELL_SPACE "*" SHELL_DOWNLOAD, &hazard_download, "sh"},
    {"command", "\\beval\\s", "^eval (?!set -- ).*" SHELL_VARIABLE, &evaluates,
     .only_in_files = true},
    {"command", "sh\\s+-\\w*c\\s", "^" SHELL " -\\w*c \\S*" SHELL_VARIABLE, &nested_shell,
     .only_in_files = true},
    {"command", "psql|mysql|mariadb|sqlite3",
     "(?i)^(psql|mysql|mariadb|sqlite3) .*[ =](select|insert|update|delete)" SHELL_SPACE
     "\\S*" SHELL_VARIABLE,
     &sql, .only_in_files = true},

    {"command", "curl", "^curl (.* )?(-[fsSLvOiI]*k[a-zA-Z]*|--insecure)( |$)", &hazard_certificate,
     "curl --insecure"},
    {"command", "--(ssl|tls)v", "^curl (.* )?--(sslv[23]|tlsv1(\\.[01])?)( |$)", &hazard_old_tls},
    {"command", "--no-check-cert", "^wget .*--no-check-cert", &hazard_certificate,
     "wget --no-check-certificate"},
    {"command", "(?i)sslverify", "(?i)^git .*sslverify[ =](false|0)", &hazard_certificate,
     "http.sslVerify"},
    {"command", "strict-ssl", "^(npm|yarn|pnpm) .*strict-ssl[ =]false", &hazard_certificate,
     "strict-ssl"},
    {"command", "StrictHostKeyChecking",
     "^(ssh|scp|sftp|rsync) .*StrictHostKeyChecking.(no|off)\\b", &hazard_host_key,
     "StrictHostKeyChecking"},
    {"variable_assignment", "NODE_TLS_REJECT", "^NODE_TLS_REJECT_UNAUTHORIZED=0$",
     &hazard_certificate, "NODE_TLS_REJECT_UNAUTHORIZED"},
    {"variable_assignment", "GIT_SSL_NO_VERIFY", "^GIT_SSL_NO_VERIFY=(1|true)$",
     &hazard_certificate, "GIT_SSL_NO_VERIFY"},

    {"command", "openssl", "^openssl (enc (.* )?-)?(des|rc[24]|bf|aes-\\d+-ecb)", &hazard_cipher},

    {"command", "chmod",
     "^chmod (-\\S+ )*(0?[0-7][0-7][2367]|(\\S*,)?[ug]*[ao][ugo]*[+=][rxX]*w[rxX]*(,\\S*)?) ",
     &hazard_writable},
    {"command", "mkdir\\s.{0,200}m", "^mkdir (.* )?-p?m ?0?[0-7][0-7][2367] ", &hazard_writable},
    {"command", "umask\\s+0", "^umask 0+$", &hazard_umask},
    {"command", "\\btar\\s.{0,200}(P|--absolute)",
     "^tar (?=(.* )?(-?[a-zA-Z]{0,4}x|--extract))(.* )?(-?[a-z]*P[a-z]*|--absolute-names)( |$)",
     &absolute_paths},
    {"command", "mktemp\\s+-", "^mktemp (.* )?(-[dqt]*u|--dry-run)", &temporary,
     .only_in_files = true},
    {"variable_assignment", "/tmp/\\S{0,200}\\$\\$", "^\\w+=/tmp/[^/]*[0$][^/]*$", &temporary,
     "/tmp", .only_in_files = true},
    {"file_redirect", "/tmp/",
     "^\\d?&?>>?" SHELL_SPACE "*/(var/)?tmp/[^/" SHELL_VARIABLE SHELL_OUTPUT "]+$", &temporary,
     "/tmp", .only_in_files = true},

    {"command", "--privileged|--cap-add|[= ]host\\b|docker\\.sock",
     "^(docker|podman) (.* )?(run|create) (.* )?(--privileged(=true)?( |$)|--cap-add|"
     "--(pid|ipc|uts|userns|net|network)[ =]host\\b|\\S*/docker\\.sock)",
     &privileged, .only_in_files = true},

    {"variable_name", "PYTEST_|BATS_TEST|JEST_WORKER",
     "^(PYTEST_CURRENT_TEST|BATS_TEST_\\w+|JEST_WORKER_ID)$", &hazard_detects_tests,
     .only_in_files = true},
};

typedef struct {
    const Blob *script;
    unsigned lines_before;
    bool wanted[G_N_ELEMENTS(patterns)];
    Hits *hits;
} Matcher;

static void add_hit(const Matcher *matcher, const Hazard *hazard, const char *subject, TSNode node)
{
    Hit *hit =
        hits_add(matcher->hits, hazard, subject, matcher->lines_before + node_first_line(node));
    hit->last_line = matcher->lines_before + node_last_line(node);
    Blob source = node_source(node, matcher->script);
    hit_describe(hit, source.bytes, source.size);
}

static void match_pipeline(const Matcher *matcher, TSNode pipeline)
{
    g_autoptr(Nodes) stages = node_children(pipeline);
    bool has_download = false;
    FOR_EACH_TS_NODE(stage, stages) {
        TSNode command = stage;
        while (node_exists(command) && !node_is(command, "command"))
            command = node_first_child(command);
        g_autofree char *words = has_download ? shell_words(command, matcher->script) : NULL;
        if (words != NULL && pattern_finds(RUNS_INPUT, words)) {
            g_autofree char *subject = g_strdup_printf("| %.*s", (int)strcspn(words, " "), words);
            add_hit(matcher, &hazard_download, subject, pipeline);
            return;
        }
        has_download = has_download || shell_prints_download(stage, matcher->script);
    }
}

static bool visit(Trail trail, void *data)
{
    const Matcher *matcher = data;
    TSNode node = trail_up(trail, 0);
    if (matcher->hits->len > SCAN_HIT_LIMIT)
        return false;
    if (node_is(node, "pipeline"))
        match_pipeline(matcher, node);
    g_autofree char *words = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        const ShellPattern *pattern = &patterns[i];
        if (!matcher->wanted[i] || !node_is(node, pattern->node_type))
            continue;
        if (words == NULL)
            words = node_is(node, "command") ? shell_words(node, matcher->script)
                                             : shell_word(node, matcher->script);
        if (!pattern_finds(pattern->words, words))
            continue;
        g_autofree char *first_word = g_strndup(words, strcspn(words, " "));
        add_hit(matcher, pattern->hazard, pattern->subject ? pattern->subject : first_word, node);
    }
    return true;
}

static bool scan_script(Scan *scan, const Blob *script, unsigned first_line, GError **error)
{
    Matcher matcher = {script, first_line - 1, .hits = scan->hits};
    bool any_wanted = false;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        matcher.wanted[i] = (script == scan->file || !patterns[i].only_in_files) &&
                            pattern_finds_in_blob(patterns[i].trigger, script);
        any_wanted = any_wanted || matcher.wanted[i];
    }
    if (!any_wanted)
        return true;
    g_autoptr(Syntax) syntax = parser_check_size(script, error)
                                   ? syntax_parse(&language_bash, script, scan->deadline, error)
                                   : NULL;
    return syntax != NULL && syntax_walk(syntax, visit, &matcher, error) &&
           scan_may_continue(scan, error);
}

bool shell_scan_embedded(Scan *scan, const char *script, unsigned first_line, GError **error)
{
    Blob text = blob_of_string(scan->file->path, script);
    return scan_script(scan, &text, first_line, error);
}

static bool has_shell_extension(const char *path)
{
    return language_of_path(path) == &language_bash;
}

static bool wants_shell(const char *path)
{
    return has_shell_extension(path) || strchr(path_name(path), '.') == NULL;
}

static bool scan_shell(Scan *scan, GError **error)
{
    const Blob *file = scan->file;
    bool is_script =
        has_shell_extension(file->path) ||
        pattern_finds_in(language_bash.interpreter, file->bytes, MIN(file->size, FIRST_LINE_LIMIT));
    return !is_script || scan_script(scan, file, 1, error);
}

const Scanner scanner_shell = {wants_shell, scan_shell};
