/* Old versions of TLS in the settings of servers, proxies and cloud services. Their formats differ,
 * but each gives the setting and its value on one line. */
#include "checks/risky/hazards.h"
#include "checks/risky/scan.h"
#include "gate/base/regex.h"

enum { LINE_LIMIT = 1000 };

/* nginx, Apache, Tomcat, Spring, Redis and MySQL list the versions; the others name the lowest. */
#define SETTING                                                                                    \
    "(?i:(?:ssl|tls)[_.-]?(?:proxy|enabled[_-]?)?protocols?|tls[_-]versions?|ssl-min-ver|"         \
    "min(?:imum|imal)?[_-]?(?:(?:tls|ssl)[_-]?)?(?:protocol(?:[_-]?version)?|version)|protocols)"
/* A sign before a version takes it away. */
#define OLD_VALUE "(?<![\\w!-])(?:Version)?" OLD_TLS
#define OLD_NUMBER "(?i:tls)[\\w-]*+[\"']?\\s*+[:=]\\s*+[\"']?1\\.[01]\\b"

static bool wants_settings(const char *path)
{
    return pattern_finds("(?i)\\.(conf|cfg|cnf|ini|properties|toml|ya?ml|tf|bicep)"
                         "(\\.(j2|erb|tmpl|tpl|template))?$|"
                         "(^|/)(Caddyfile|server\\.xml|sites-(available|enabled)/[^/]+)$",
                         path);
}

static void check_line(Scan *scan, const Line *line)
{
    g_autofree char *text = g_strndup(line->start, MIN(line->length, LINE_LIMIT));
    text[strcspn(text, "#")] = '\0';
    g_autofree char *setting =
        regex_capture(REGEX("^(?!\\s*+(?:;|//|<!--))(?:.*?\\s)??[\"']?((?![\\w./"
                            "-]*(?i:disable|exclude))[\\w./-]*?" SETTING ")[\"']?[\\s:=]"),
                      text);
    if (setting == NULL)
        return;
    const char *rest = strstr(text, setting);
    if (pattern_finds(OLD_VALUE, rest + strlen(setting)) || pattern_finds(OLD_NUMBER, rest))
        hit_describe_text(hits_add(scan->hits, &hazard_old_tls, setting, line->number), rest);
}

static bool scan_settings(Scan *scan, GError **error)
{
    for (Line line = {0}; text_next_line(scan->file, &line);) {
        if (!pattern_finds_in("(?i)tls|ssl", line.start, MIN(line.length, LINE_LIMIT)))
            continue;
        check_line(scan, &line);
        if (!scan_may_continue(scan, error))
            return false;
    }
    return true;
}

const Scanner scanner_tls_versions = {wants_settings, scan_settings};
