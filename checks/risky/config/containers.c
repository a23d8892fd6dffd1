/* Compose files, Kubernetes manifests and the templates that make them. */
#include "checks/risky/config/containers.h"

#include "checks/risky/config/document.h"
#include "gate/base/regex.h"

const Hazard hazard_privileged = {
    RISK_CONTAINER, "gives the container the rights of root on its host",
    "Drop it, and grant only the device or capability that is needed."};
const Hazard hazard_host_namespace = {RISK_CONTAINER,
                                      "shares a namespace of the host with the container",
                                      "Drop it, and publish only the ports that are needed."};
const Hazard hazard_docker_socket = {
    RISK_CONTAINER, "hands the container the host's container runtime, and so the host",
    "Do without the socket, or put a proxy that allows only the needed calls before it."};
static const Hazard capability = {RISK_CONTAINER, "adds a kernel capability to the container",
                                  "Do without it, or say in the pull request why it is needed."};

typedef struct {
    Strings keys;
    const char *inner_key; /* the values are under this key of the entry's map, or NULL */
    const char *value;     /* a regex */
    const Hazard *hazard;
} Setting;

/* Binding a low port is what makes it possible not to be root. */
#define CAPABILITY "(?i)^(?!(CAP_)?NET_BIND_SERVICE$|x+$)[A-Z_]+$"

static const Setting settings[] = {
    {STRINGS("privileged"), NULL, DOCUMENT_TRUE, &hazard_privileged},
    {STRINGS("cap_add"), NULL, CAPABILITY, &capability},
    {STRINGS("capabilities"), "add", CAPABILITY, &capability},
    {STRINGS("hostNetwork", "hostPID", "hostIPC"), NULL, DOCUMENT_TRUE, &hazard_host_namespace},
    {STRINGS("network_mode", "pid", "ipc", "uts", "userns_mode", "cgroup"), NULL, "^host$",
     &hazard_host_namespace},
    {STRINGS("volumes"), NULL, "^[^:]*" RUNTIME_SOCKET, &hazard_docker_socket},
    {STRINGS("source"), NULL, RUNTIME_SOCKET, &hazard_docker_socket},
    {STRINGS("hostPath"), "path", RUNTIME_SOCKET, &hazard_docker_socket},
};

static void check_value(Hits *hits, const Setting *setting, const Entry *entry,
                        const YamlNode *value)
{
    if (!pattern_finds(setting->value, yaml_text(value)))
        return;
    g_autofree char *subject = g_strdup_printf("%s: %s", entry->key->text, value->text);
    hit_describe_text(hits_add(hits, setting->hazard, subject, value->line), entry->owner);
}

static void check_entry(const Entry *entry, void *hits)
{
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const Setting *setting = &settings[i];
        if (!strings_contain(setting->keys, entry->key->text))
            continue;
        const YamlNode *value =
            setting->inner_key != NULL ? yaml_get(entry->value, setting->inner_key) : entry->value;
        check_value(hits, setting, entry, value);
        FOR_EACH(const YamlNode, item,
                 value != NULL && value->kind == YAML_LIST ? value->items : NULL)
            check_value(hits, setting, entry, item);
    }
}

static bool read_containers(Scan *scan, const YamlNode *root, G_GNUC_UNUSED GError **error)
{
    /* A policy that forbids these settings, or a schema that describes them, grants nothing. */
    if (!pattern_finds("Policy$|^CustomResourceDefinition$", yaml_get_text(root, "kind")))
        document_walk(scan, root, check_entry, scan->hits);
    return true;
}

static bool wants_containers(const char *path)
{
    return pattern_finds("\\.(ya?ml|json)$", path);
}

static bool scan_containers(Scan *scan, GError **error)
{
    static const DocumentReader reader = {"\\b(privileged|cap_add|capabilities|host(Network|PID|"
                                          "IPC))\\b|:\\s*[\"']?host\\b|" RUNTIME_SOCKET,
                                          read_containers};
    const Blob *file = scan->file;
    bool describes_containers =
        pattern_finds("compose[^/]*\\.ya?ml$", file->path) ||
        pattern_finds_in_blob("(?m)^services:|\\b(apiVersion|securityContext|containers)\"?\\s*:",
                              file);
    return !describes_containers || document_scan(scan, &reader, error);
}

const Scanner scanner_containers = {wants_containers, scan_containers};
