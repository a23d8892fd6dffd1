/* IAM policies, CloudFormation and Terraform, which say the same things in their own spellings. */
#include "checks/risky/config/document.h"
#include "gate/base/regex.h"

static const Hazard any_action = {RISK_CLOUD, "allows actions by wildcard",
                                  "List the actions and resources that are needed."};
static const Hazard anyone = {RISK_CLOUD, "allows anyone in the world, with no condition",
                              "Name the accounts or services that need access."};
static const Hazard public_bucket = {
    RISK_CLOUD, "makes stored data public",
    "Keep it private, and serve it through signed links or a content network."};
static const Hazard unblocked = {RISK_CLOUD, "lets the bucket be made public",
                                 "Keep all four public access blocks on."};
static const Hazard open_port = {
    RISK_CLOUD, "opens an administration or database port to the whole internet",
    "Allow only your own address ranges, or use a bastion or session manager."};

typedef struct {
    Strings keys;
    const char *value; /* a regex */
    const Hazard *hazard;
} Setting;

static const Setting settings[] = {
    {STRINGS("acl", "AccessControl", "predefined_acl"),
     "(?i)^(public-?read(-?write)?|authenticated-?read)$", &public_bucket},
    {STRINGS("member", "members", "entity"), "^all(Authenticated)?Users$", &public_bucket},
    {STRINGS("container_access_type"), "^(blob|container)$", &public_bucket},
    {STRINGS("block_public_acls", "block_public_policy", "ignore_public_acls",
             "restrict_public_buckets", "BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls",
             "RestrictPublicBuckets"),
     "(?i)^false$", &unblocked},
};

/* SSH, Telnet, SMB, SQL Server, Docker, etcd, MySQL, RDP, PostgreSQL, VNC, WinRM, Redis,
 * Elasticsearch and MongoDB. */
static const unsigned administration_ports[] = {
    22, 23, 445, 1433, 2375, 2376, 2379, 3306, 3389, 5432, 5900, 5985, 5986, 6379, 9200, 27017,
};

#define TRIGGER                                                                                    \
    "\\b(Effect|actions)\\b|0\\.0\\.0\\.0/0|::/0|source_address_prefix|container_access_type|"     \
    "all(Authenticated)?Users|[Pp]ublic[-_]?([Rr]ead|[Aa]cls|[Pp]olicy|[Bb]uckets)|"               \
    "[Aa]uthenticated-?[Rr]ead"

static Hit *add_hit(Hits *hits, const Hazard *hazard, const char *key, const YamlNode *value)
{
    g_autofree char *subject = g_strdup_printf("%s: %s", key, value->text);
    return hits_add(hits, hazard, subject, value->line);
}

static void describe_node(Hit *hit, const YamlNode *node)
{
    if (node == NULL)
        return;
    hit_describe_text(hit, node->text);
    FOR_EACH(const YamlNode, item, node->items)
        describe_node(hit, item);
}

/* Whether a map is a statement that allows; in Terraform's blocks that is the default. */
static bool allows(const YamlNode *statement, const char *key)
{
    const YamlNode *effect = document_get(statement, STRINGS("Effect", "effect"));
    if (effect != NULL)
        return document_find(effect, "(?i)^allow$") != NULL;
    return strings_contain(STRINGS("actions", "principals"), key) &&
           document_get(statement, STRINGS("resources", "principals", "not_actions")) != NULL;
}

static void find_all(const YamlNode *node, const char *regex, GPtrArray *found)
{
    if (pattern_finds(regex, yaml_text(node)))
        g_ptr_array_add(found, (YamlNode *)node);
    FOR_EACH(const YamlNode, item, node->items)
        find_all(item, regex, found);
}

/* `s3:*` on one bucket is a usual grant; on every resource it is not. In a policy that is
 * attached to a resource, and so names a principal, `*` means only that resource. */
static void check_actions(Hits *hits, const Entry *entry)
{
    const YamlNode *resources = document_get(entry->map, STRINGS("Resource", "resources"));
    bool is_attached = document_get(entry->map, STRINGS("Principal", "principals")) != NULL;
    const YamlNode *everything = document_find(is_attached ? NULL : resources, "^\\*$");
    const YamlNode *resource = everything != NULL ? everything : document_find(resources, ".");
    g_autoptr(GPtrArray) wildcards = g_ptr_array_new();
    find_all(entry->value, everything != NULL ? "^(\\*|[\\w*-]+:\\*)$" : "^(\\*|(\\*|iam):\\*)$",
             wildcards);
    FOR_EACH(const YamlNode, action, wildcards) {
        Hit *hit = add_hit(hits, &any_action, entry->key->text, action);
        hit->cause_line = resource != NULL ? resource->line : 0;
        describe_node(hit, resource);
    }
}

static void check_principal(Hits *hits, const Entry *entry)
{
    const YamlNode *star = document_find(entry->value, "^\\*$");
    if (star == NULL || document_get(entry->map, STRINGS("Condition", "condition", "dynamic")))
        return;
    Hit *hit = add_hit(hits, &anyone, entry->key->text, star);
    describe_node(hit, document_get(entry->map, STRINGS("Action", "actions")));
    describe_node(hit, document_get(entry->map, STRINGS("Resource", "resources")));
}

static void check_entry(const Entry *entry, void *hits)
{
    const char *key = entry->key->text;
    if (strings_contain(STRINGS("Action", "actions"), key) && allows(entry->map, key))
        check_actions(hits, entry);
    if (strings_contain(STRINGS("Principal", "principals"), key) && allows(entry->map, key))
        check_principal(hits, entry);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const YamlNode *value = strings_contain(settings[i].keys, key)
                                    ? document_find(entry->value, settings[i].value)
                                    : NULL;
        if (value != NULL)
            describe_node(add_hit(hits, settings[i].hazard, key, value),
                          document_get(entry->map, STRINGS("bucket", "BucketName", "name")));
    }
}

static bool range_has_administration(const char *from, const char *to)
{
    guint64 first = 0;
    guint64 last = 0;
    if (from == NULL || !g_ascii_string_to_unsigned(from, 10, 0, G_MAXUINT16, &first, NULL) ||
        !g_ascii_string_to_unsigned(to != NULL ? to : from, 10, 0, G_MAXUINT16, &last, NULL))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(administration_ports); i++) {
        if (first <= administration_ports[i] && administration_ports[i] <= last)
            return true;
    }
    return false;
}

/* Ports as Google and Azure write them: "22", "20-25" or "*", alone or in a list. */
static bool lists_administration(const YamlNode *ports)
{
    if (ports == NULL)
        return false;
    FOR_EACH(const YamlNode, item, ports->items) {
        if (lists_administration(item))
            return true;
    }
    g_auto(GStrv) ends = g_strsplit(ports->text, "-", 2);
    return text_equal(ports->text, "*") || (ends[0] && range_has_administration(ends[0], ends[1]));
}

static const YamlNode *protocol_of(const YamlNode *rule)
{
    return document_get(rule, STRINGS("IpProtocol", "ip_protocol", "protocol"));
}

static bool opens_administration(const YamlNode *rule)
{
    if (document_find(protocol_of(rule), "(?i)^icmp"))
        return false;
    for (size_t i = 0; i < list_length(rule->keys); i++) {
        const YamlNode *key = rule->keys->pdata[i];
        if (text_equal(key->text, "allow") && opens_administration(rule->items->pdata[i]))
            return true;
    }
    return document_find(protocol_of(rule), "^(-1|all)$") != NULL ||
           range_has_administration(yaml_text(document_get(rule, STRINGS("FromPort", "from_port"))),
                                    yaml_text(document_get(rule, STRINGS("ToPort", "to_port")))) ||
           lists_administration(document_get(
               rule, STRINGS("ports", "destination_port_range", "destination_port_ranges")));
}

static void check_ingress(Hits *hits, const YamlNode *rule)
{
    Strings sources = STRINGS("CidrIp", "CidrIpv6", "cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4",
                              "cidr_ipv6", "source_ranges", "source_address_prefix");
    FOR_EACH_STRING(key, sources) {
        const YamlNode *world =
            document_find(yaml_get(rule, key), "^(0\\.0\\.0\\.0/0|::/0|\\*|Internet)$");
        if (world == NULL || !opens_administration(rule))
            continue;
        const YamlNode *port =
            document_get(rule, STRINGS("FromPort", "from_port", "allow", "destination_port_range"));
        Hit *hit = add_hit(hits, &open_port, key, world);
        hit->cause_line = port != NULL ? port->line : 0;
        describe_node(hit, port);
        describe_node(hit, document_get(rule, STRINGS("ToPort", "to_port")));
        return;
    }
}

static bool is_outbound_or_denied(const char *text)
{
    return pattern_finds("(?i)(^|_|Group)egress|^(outbound|deny)$", text);
}

static void check_firewalls(Hits *hits, const YamlNode *node)
{
    FOR_EACH_STRING(key, STRINGS("type", "Type", "direction", "access")) {
        if (is_outbound_or_denied(yaml_get_text(node, key)))
            return;
    }
    if (is_outbound_or_denied(node->tag))
        return;
    check_ingress(hits, node);
    for (size_t i = 0; i < list_length(node->items); i++) {
        if (!is_outbound_or_denied(yaml_text(list_at(node->keys, i))))
            check_firewalls(hits, node->items->pdata[i]);
    }
}

static bool read_cloud(Scan *scan, const YamlNode *root, G_GNUC_UNUSED GError **error)
{
    document_walk(scan, root, check_entry, scan->hits);
    check_firewalls(scan->hits, root);
    return true;
}

static bool wants_cloud(const char *path)
{
    return pattern_finds("\\.(tf|tofu|hcl|json|ya?ml|template)$", path);
}

static bool scan_cloud(Scan *scan, GError **error)
{
    static const DocumentReader reader = {TRIGGER, read_cloud};
    const Blob *file = scan->file;
    bool describes_cloud = pattern_finds("\\.(tf|tofu|hcl|tf\\.json)$", file->path) ||
                           pattern_finds_in_blob("AWS::|\\bEffect[\"']?\\s*:", file);
    return !describes_cloud || document_scan(scan, &reader, error);
}

const Scanner scanner_cloud = {wants_cloud, scan_cloud};
