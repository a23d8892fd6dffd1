/* The main job's services. Tests reach them on the sandbox's loopback. */
#include "checks/ci/files/document.h"
#include "checks/ci/import/draft.h"
#include "gate/base/regex.h"

/* For a service that publishes no port, as none does beside a job in a container. */
static const struct {
    const char *image, *port;
} usual_ports[] = {
    {"postgres|postgis|pgvector|timescale", "5432"},
    {"mysql|mariadb", "3306"},
    {"redis|valkey", "6379"},
    {"mongo", "27017"},
    {"memcached", "11211"},
    {"rabbitmq", "5672"},
    {"(elastic|open)search", "9200"},
};

/* Maps the port that tests use to the service's own. The caller owns it. */
static json_t *ports_of(const CiJob *job, const json_t *service)
{
    json_t *ports = json_object();
    FOR_EACH_ITEM(port, json_object_get(service, "ports")) {
        g_auto(GStrv) parts =
            regex_groups(REGEX("^(?:([1-9]\\d{0,4}):)?([1-9]\\d{0,4})(?:/tcp)?\\z"), ci_text(port));
        if (parts != NULL)
            json_put_text(ports, *parts[1] != '\0' && job->image == NULL ? parts[1] : parts[2],
                          parts[2]);
    }
    for (size_t i = 0; json_object_size(ports) == 0 && i < G_N_ELEMENTS(usual_ports); i++) {
        if (pattern_finds(usual_ports[i].image, json_get_text(service, "image")))
            json_put_text(ports, usual_ports[i].port, usual_ports[i].port);
    }
    return ports;
}

static bool can_be_copied(const char *name, const json_t *service)
{
    bool is_plain = regex_finds(REGEX("^[A-Za-z][\\w-]*+\\z"), name) &&
                    regex_finds(REGEX("^\\w[\\w./:@-]*+\\z"), json_get_text(service, "image"));
    FOR_EACH_MEMBER(key, value, json_object_get(service, "env"))
        is_plain &= regex_finds(REGEX("^[\\w.]++\\z"), key) &&
                    (json_is_null(value) || ci_text_is_plain(ci_text(value)));
    return is_plain && ci_get(service, "credentials") == NULL &&
           ci_get(service, "volumes") == NULL && ci_get(service, "command") == NULL;
}

/* Other options could give the container the machine. */
static char *health_options(const json_t *service)
{
    const char *options = json_get_text(service, "options");
    g_autoptr(GString) kept = g_string_new(NULL);
    FOR_EACH_MATCH(match, REGEX("--health-[a-z-]++[= ]++(\"[^\"]*+\"|'[^']*+'|[^\\s\"']++)"),
                   ci_text_is_plain(options) ? options : "") {
        g_autofree char *option = g_match_info_fetch(match, 0);
        g_string_append_printf(kept, "%s%s", kept->len > 0 ? " " : "", option);
    }
    return kept->len > 0 ? g_strdup(kept->str) : NULL;
}

/* Names do not resolve in the sandbox. */
static void use_loopback(json_t *variables, const char *name)
{
    g_autofree char *pattern =
        g_strdup_printf("(?<=@|//)%s(?=[:/]|$)(?![^/]*@)|^%s(?=:\\d++$)", name, name);
    g_autoptr(GRegex) host = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH_MEMBER(key, value, variables) {
        bool is_host = text_equal(ci_text(value), name) && regex_finds(REGEX("HOST|SERVER"), key);
        g_autofree char *text = regex_replace(host, ci_text(value), "127.0.0.1");
        json_string_set(value, is_host ? "127.0.0.1" : text);
    }
}

static void add_service(CiDraft *draft, const char *name, const json_t *service, json_t *ports)
{
    g_autofree char *options = health_options(service);
    json_t *copy =
        json_pack("{sO sO* ss*}", "image", ci_get(service, "image"), "env",
                  json_object_size(ci_get(service, "env")) ? ci_get(service, "env") : NULL,
                  "options", options);
    json_object_set_new(json_object_at(draft->job, "services"), name, copy);
    json_t *sandbox = json_object_at(draft->policy, "sandbox");
    FOR_EACH_MEMBER(outer, inner, ports) {
        json_array_append_new(json_array_at(sandbox, "ports"), json_integer(atoi(outer)));
        if (!draft->in_container) {
            json_array_append_new(json_array_at(copy, "ports"),
                                  json_sprintf("%s:%s", outer, ci_text(inner)));
            continue;
        }
        ci_list_add(json_array_at(draft->job, "packages"), "socat");
        json_array_append_new(json_array_at(draft->job, "forwards"),
                              json_sprintf("socat TCP-LISTEN:%s,bind=127.0.0.1,fork TCP:%s:%s &",
                                           outer, name, ci_text(inner)));
    }
    use_loopback(json_object_get(sandbox, "env"), name);
}

void ci_draft_services(CiDraft *draft)
{
    const CiJob *job = draft->choice.main != NULL ? draft->choice.main->job : NULL;
    FOR_EACH_MEMBER(name, written, job != NULL ? job->services : NULL) {
        g_autoptr(json_t) service =
            json_is_string(written) ? json_pack("{sO}", "image", written) : json_incref(written);
        g_autoptr(json_t) ports = can_be_copied(name, service) ? ports_of(job, service) : NULL;
        if (json_object_size(ports) > 0)
            add_service(draft, name, service, ports);
    }
}
