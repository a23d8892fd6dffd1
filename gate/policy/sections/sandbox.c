#include "gate/policy/sections/sandbox.h"

#include "gate/base/regex.h"

static bool check_port(const char *text, GError **error)
{
    return g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT16, NULL, NULL) ||
           fail(error, GATE_ERROR_INPUT, "`%s` is not a port; give a number from 1 to 65535", text);
}

static bool check_host(const char *text, GError **error)
{
    const GRegex *host =
        REGEX("^(([\\w*-]+\\.)*[\\w*-]+\\.?|\\[[0-9A-Fa-f:.]+\\])(:[1-9]\\d{0,4})?\\z");
    return regex_finds(host, text) || (strchr(text, ':') && g_hostname_is_ip_address(text)) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` is not a host; write it as `example.com`, `*.example.com` or "
                "`example.com:8443`",
                text);
}

static bool check_readable(const char *text, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(text, "/");
    if (text[0] != '/' && !g_str_has_prefix(text, "~/"))
        return fail(error, GATE_ERROR_INPUT, "`%s` must start with / or ~/", text);
    return !regex_finds(REGEX("^/(etc|run|var|var/run|(proc|dev)(/.*)?)?\\z"), path) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` would show the host's own sockets, processes or accounts; name what is "
                "needed below it",
                text);
}

static bool check_image(const char *text, GError **error)
{
    return regex_finds(REGEX("^[^@\\s-][^@\\s]*@sha256:[0-9a-f]{64}\\z"), text) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` is not pinned; end it with @sha256: and the digest that `skopeo inspect` "
                "shows",
                text);
}

static bool check_limits(const void *value, GError **error)
{
    const SandboxSettings *settings = value;
    return (settings->memory > 0 && settings->disk > 0 && settings->output > 0 &&
            settings->cpu_ms > 0 && settings->timeout_ms > 0 && settings->processes > 0) ||
           fail(error, GATE_ERROR_INPUT, "a limit of 0 would let nothing run; give a larger one");
}

#define AT(member) offsetof(SandboxSettings, member)
static const Field sandbox_fields[] = {
    {"isolation", FIELD_CHOICE, AT(isolation), "The least isolation that is accepted.",
     "namespaces", .choices = isolation_names},
    {"network", FIELD_TEXTS, AT(network), "Hosts that commands may reach through the proxy.",
     .check = check_host},
    {"ports", FIELD_TEXTS, AT(ports), "Loopback ports of the host that are shown inside.",
     .check = check_port},
    {"memory", FIELD_SIZE, AT(memory), "Memory for all of a command's processes.", "4G"},
    {"cpu", FIELD_DURATION, AT(cpu_ms), "Processor time for one command.", "20m"},
    {"processes", FIELD_COUNT, AT(processes), "Processes and threads at once.", "512"},
    {"disk", FIELD_SIZE, AT(disk), "What one command may write.", "4G"},
    {"output", FIELD_SIZE, AT(output), "What one command may print.", "64M"},
    {"timeout", FIELD_DURATION, AT(timeout_ms), "Wall time for one command.", "20m"},
    {"env", FIELD_ENV, AT(env), "Variables to pass on, or a map of names to values."},
    {"read", FIELD_TEXTS, AT(read), "More paths of the host that are shown read-only.",
     .check = check_readable},
    {"keep", FIELD_TEXTS, AT(keep), "Ignored folders of the checkout that are shown inside.",
     .check = schema_check_inside},
    {"image", FIELD_TEXT, AT(image), "An OCI image, pinned by digest, that commands run in.",
     .check = check_image},
    {"observe", FIELD_FLAG, AT(observe), "Whether to record what commands attempt.", "on"},
    {"copy", FIELD_FLAG, AT(copy), "Whether the tree is copied in, instead of overlaid.", "off"},
    {NULL},
};
const Section sandbox_section = {sizeof(SandboxSettings), sandbox_fields, .check = check_limits};

static const Field setup_fields[] = {
    {"install", FIELD_CHOICE, offsetof(SetupCommand, install),
     "Whether gate installs missing packages; `auto` is unless there is a `run`.", "auto",
     .choices = STRINGS("auto", "on", "off")},
    {"run", FIELD_TEXT, offsetof(SetupCommand, run), "A shell command of your own."},
    {"network", FIELD_TEXTS, offsetof(SetupCommand, network),
     "Hosts that it may reach; by default the registries that the base and the caller use.",
     .check = check_host},
    {"sandbox", FIELD_SANDBOX, offsetof(SetupCommand, sandbox), "Settings for this command alone."},
    {NULL},
};

static void turn_off_setup(void *value)
{
    ((SetupCommand *)value)->install = INSTALL_NEVER;
}

const Section setup_section = {sizeof(SetupCommand), setup_fields, "run",
                               .turn_off = turn_off_setup};
