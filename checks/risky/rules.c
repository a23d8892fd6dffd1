#include "checks/risky/rules.h"

const Rule risk_rules[RISK_COUNT] = {
    [RISK_EVAL] =
        {
            .id = "risky/eval",
            .title = "Text is run as code",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "Whoever can influence the evaluated text can run any code with the "
                           "program's rights. Evaluating a constant is not reported.",
            .remedy = "Parse the text as data, or choose among known functions with a table.",
            .one = "dynamic evaluation",
            .many = "dynamic evaluations",
            .cwe = 95,
        },
    [RISK_SHELL] =
        {
            .id = "risky/shell",
            .title = "A shell runs a built or downloaded command",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "A shell reads `;`, `|` and `$(...)` in a value as more commands. A download "
                "piped to a shell runs whatever its server sends that day.",
            .remedy =
                "Start the program with a list of arguments and no shell. Save a download and "
                "check its hash before running it.",
            .one = "risky shell command",
            .many = "risky shell commands",
            .cwe = 78,
        },
    [RISK_DESERIALIZE] =
        {
            .id = "risky/deserialize",
            .title = "Data is loaded in a format that can run code",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "Formats such as pickle, Java serialisation and full YAML let the data "
                           "choose which objects are built, so a crafted input runs code.",
            .remedy =
                "Use a format that holds only data, such as JSON, or the library's safe loader.",
            .one = "unsafe deserialisation",
            .many = "unsafe deserialisations",
            .cwe = 502,
        },
    [RISK_SQL] =
        {
            .id = "risky/sql",
            .title = "SQL is built from a string",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "A value pasted into a statement can close its quotes and go on as SQL, to "
                "read or change anything that the connection may.",
            .remedy = "Keep the statement constant and pass values as parameters. Take table and "
                      "column names from a fixed list.",
            .one = "built SQL statement",
            .many = "built SQL statements",
            .cwe = 89,
        },
    [RISK_TLS] =
        {
            .id = "risky/tls",
            .title = "A connection or a token is not properly verified",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "Without verification, anyone on the network can pose as the server, and "
                "anyone can write a token that is accepted. SSL, TLS 1.0 and TLS 1.1 have known "
                "attacks.",
            .remedy = "Leave verification on. For a private authority, name its certificate or "
                      "key. Require TLS 1.2 or later.",
            .one = "verification turned off",
            .many = "verifications turned off",
            .cwe = 295,
        },
    [RISK_CRYPTO] =
        {
            .id = "risky/crypto",
            .title = "Broken cryptography is used for security",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "MD5 and SHA-1 collide, DES, RC4, ECB mode, a fixed IV and a short key leak what "
                "they encrypt, and "
                "ordinary random numbers can be predicted. Hashes and random numbers are "
                "reported only beside names such as `password` or `token`.",
            .remedy =
                "Use SHA-256, Argon2 or scrypt for passwords, AES-GCM, and the system's secure "
                "random numbers.",
            .one = "use of weak cryptography",
            .many = "uses of weak cryptography",
            .cwe = 327,
        },
    [RISK_FILE] =
        {
            .id = "risky/file",
            .title = "A file can be written or replaced by someone else",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "An archive's entries can point outside the target folder, a world-writable "
                "file can be changed by any user, and a predictable temporary name can be "
                "taken first by a link.",
            .remedy = "Check each entry's path, give write access to the owner alone, and let the "
                      "system create temporary files.",
            .one = "unsafe file operation",
            .many = "unsafe file operations",
            .cwe = 668,
        },
    [RISK_MEMORY] =
        {
            .id = "risky/memory",
            .title = "A C string call has no bound",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "These calls write until their input ends, whatever the size of the buffer, "
                "so a long input overwrites memory.",
            .remedy = "Use a call that takes the buffer's size, such as `snprintf` or `fgets`.",
            .one = "unbounded string call",
            .many = "unbounded string calls",
            .cwe = 120,
        },
    [RISK_PATH] =
        {
            .id = "risky/path",
            .title = "Request data chooses a file",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "With `../` or a leading `/` in the value, the sender of a request can "
                           "read, replace or delete any file that the server may.",
            .remedy = "Keep only the file's own name, or resolve the path and refuse it unless it "
                      "is inside the folder.",
            .one = "path traversal",
            .many = "path traversals",
            .cwe = 22,
        },
    [RISK_REQUEST] =
        {
            .id = "risky/request",
            .title = "Request data chooses where the server connects",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "The server reaches what the sender cannot: internal services, and the "
                           "cloud's metadata address with its credentials. A value after a fixed "
                           "host is not reported.",
            .remedy = "Keep the host constant, or take it from a list of allowed hosts.",
            .one = "server-side request forgery",
            .many = "server-side request forgeries",
            .cwe = 918,
        },
    [RISK_HTML] =
        {
            .id = "risky/html",
            .title = "Request data is written into a page unescaped",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "Markup in the value runs as the site's own script, in the browser of "
                           "whoever follows a crafted link.",
            .remedy = "Escape the value, or render it with a template that escapes. In a browser, "
                      "set `textContent`.",
            .one = "cross-site scripting risk",
            .many = "cross-site scripting risks",
            .cwe = 79,
        },
    [RISK_REDIRECT] =
        {
            .id = "risky/redirect",
            .title = "Request data chooses where a redirect leads",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "A link to the trusted site can then send its visitors, and tokens in "
                           "the URL, to any other. A value after a fixed path is not reported.",
            .remedy = "Redirect only to a path of this site, or to a host from a list.",
            .one = "open redirect",
            .many = "open redirects",
            .cwe = 601,
        },
    [RISK_XML] =
        {
            .id = "risky/xml",
            .title = "An XML parser expands entities in data from outside",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "A document's entities can name local files and internal URLs, or grow "
                           "until memory runs out.",
            .remedy = "Turn off DTDs and entities in the parser, or use `defusedxml`.",
            .one = "unsafe XML parse",
            .many = "unsafe XML parses",
            .cwe = 611,
        },
    [RISK_QUERY] =
        {
            .id = "risky/query",
            .title = "Request data becomes part of a NoSQL, LDAP or XPath query",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "An object such as `{\"$ne\": null}` in place of a string, or `*)(` in "
                           "a filter, changes what the query matches, and so who can log in.",
            .remedy = "Convert the value to a string for NoSQL, and escape it for LDAP and XPath.",
            .one = "query injection",
            .many = "query injections",
            .cwe = 943,
        },
    [RISK_WEB_CONFIG] =
        {
            .id = "risky/web-config",
            .title = "A web application lacks one of its protections",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "Debug mode shows source and may run code. CORS with credentials for "
                           "any origin, cookies that scripts or plain HTTP can read, and CSRF "
                           "checks turned off let another site act as the user. A route without "
                           "the authorisation of its neighbours is open to everyone.",
            .remedy = "Keep the protection on. Take what differs in development from a setting "
                      "whose default is safe.",
            .one = "missing web protection",
            .many = "missing web protections",
            .cwe = 16,
        },
    [RISK_WEAK_SECRET] =
        {
            .id = "risky/weak-secret",
            .title = "A signing key is written in the source",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation = "Whoever reads the key can sign any session or token. A fallback such "
                           "as `process.env.JWT_SECRET || 'change-me'` is the key wherever the "
                           "variable is unset.",
            .remedy = "Read the key from the environment or a secret store, and refuse to start "
                      "without it.",
            .one = "signing key in the source",
            .many = "signing keys in the source",
            .cwe = 321,
        },
    [RISK_TEST_AWARE] =
        {
            .id = "risky/test-aware",
            .title = "Code can pass its tests without working",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "Code that detects a test runner, patches it or equals everything can turn "
                "tests green while the bug stays. No test run can show this.",
            .remedy =
                "Make the code behave the same with and without tests. Let a test pass in what "
                "it needs to vary.",
            .one = "piece of test-aware code",
            .many = "pieces of test-aware code",
        },
    [RISK_SWALLOWED] =
        {
            .id = "risky/swallowed-error",
            .title = "A broad handler hides errors",
            .actions = BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE,
                                   ACTION_REVIEW),
            .explanation = "A handler that catches every error and goes on, or makes up a result, "
                           "also hides the bugs that nobody expected, from the tests too. One that "
                           "logs the error or says why, and makes up nothing, has low severity.",
            .remedy = "Handle only the error that you expect, and let the others reach the caller.",
            .one = "swallowed error",
            .many = "swallowed errors",
            .cwe = 390,
            FOR_AGENTS(ALWAYS(ACTION_REVIEW)),
        },
    [RISK_WORKFLOW] =
        {
            .id = "risky/workflow",
            .title = "A workflow hands its rights to outsiders",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "An expression is pasted into a script before it runs, so a title or branch "
                "name can be a command. Under `pull_request_target`, a pull request's code "
                "runs with the repository's secrets. `write-all` lets any step push, and an action "
                "at a branch runs whatever its owner pushes next.",
            .remedy =
                "Pass outsiders' text through `env`, run their code under `pull_request`, and "
                "list only the permissions that the job needs. Pin an action to a commit.",
            .one = "workflow risk",
            .many = "workflow risks",
            .cwe = 94,
        },
    [RISK_CONTAINER] =
        {
            .id = "risky/container",
            .title = "A container can reach its host",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "Privileged mode, added capabilities, the host's namespaces and the Docker "
                "socket each turn a vulnerability in the container into control of the host.",
            .remedy = "Drop the setting, and grant only the device, port or folder that is needed.",
            .one = "container privilege",
            .many = "container privileges",
            .cwe = 250,
        },
    [RISK_CLOUD] =
        {
            .id = "risky/cloud",
            .title = "A cloud policy is open to everything or everyone",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "Wildcard grants, public buckets and open administration ports are found by "
                "scanners within minutes, and give away far more than one feature needs.",
            .remedy = "Name the actions, principals and address ranges that need access.",
            .one = "open cloud policy",
            .many = "open cloud policies",
            .cwe = 732,
        },
    [RISK_UNICODE] =
        {
            .id = "risky/unicode",
            .title = "Source holds characters that a reviewer cannot see",
            .actions = ALWAYS(ACTION_REVIEW),
            .explanation =
                "Bidirectional controls reorder what a reviewer sees, and invisible "
                "characters hide names or data, so the code that runs is not the code that "
                "was read.",
            .remedy = "Delete the character, or write it as an escape.",
            .one = "line with hidden characters",
            .many = "lines with hidden characters",
            .cwe = 451,
        },
};

Severity risk_severity(Risk risk)
{
    bool needs_another_bug = risk == RISK_CRYPTO || risk == RISK_FILE || risk == RISK_MEMORY ||
                             risk == RISK_SWALLOWED || risk == RISK_REDIRECT ||
                             risk == RISK_WEB_CONFIG;
    return needs_another_bug ? SEVERITY_MEDIUM : SEVERITY_HIGH;
}
