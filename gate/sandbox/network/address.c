#include "gate/sandbox/network/address.h"

#include <arpa/inet.h>

#include "gate/base/glob.h"

typedef struct {
    const char *start;
    unsigned bits;
    AddressClass class;
} AddressRange;

/* The first that matches decides. */
static const AddressRange ranges[] = {
    {"169.254.169.254", 32, ADDRESS_METADATA},  /* most clouds */
    {"169.254.170.0", 24, ADDRESS_METADATA},    /* AWS container credentials */
    {"169.254.0.23", 32, ADDRESS_METADATA},     /* Tencent */
    {"168.63.129.16", 32, ADDRESS_METADATA},    /* Azure's wire server */
    {"100.100.100.200", 32, ADDRESS_METADATA},  /* Alibaba */
    {"192.0.0.192", 32, ADDRESS_METADATA},      /* Oracle */
    {"fd00:ec2::", 32, ADDRESS_METADATA},       /* AWS */
    {"fd20:ce::254", 128, ADDRESS_METADATA},    /* Google */
    {"fe80::a9fe:a9fe", 128, ADDRESS_METADATA}, /* OpenStack */
    {"127.0.0.0", 8, ADDRESS_LOOPBACK},
    {"0.0.0.0", 32, ADDRESS_LOOPBACK},
    {"::", 127, ADDRESS_LOOPBACK},
    {"0.0.0.0", 8, ADDRESS_PRIVATE},
    {"10.0.0.0", 8, ADDRESS_PRIVATE},
    {"100.64.0.0", 10, ADDRESS_PRIVATE},
    {"169.254.0.0", 16, ADDRESS_PRIVATE},
    {"172.16.0.0", 12, ADDRESS_PRIVATE},
    {"192.0.0.0", 24, ADDRESS_PRIVATE},
    {"192.168.0.0", 16, ADDRESS_PRIVATE},
    {"198.18.0.0", 15, ADDRESS_PRIVATE},
    {"224.0.0.0", 3, ADDRESS_PRIVATE},
    {"0.0.0.0", 0, ADDRESS_PUBLIC},
    {"2001::", 32, ADDRESS_PRIVATE}, /* Teredo tunnels */
    {"2000::", 3, ADDRESS_PUBLIC},
};

/* IPv6 ranges whose next 32 bits are an IPv4 address: mapped, NAT64 and 6to4. */
static const AddressRange carriers[] = {{"::ffff:0:0", 96}, {"64:ff9b::", 96}, {"2002::", 16}};

bool address_parse(Address *address, const char *text, unsigned port)
{
    *address = (Address){.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    if (inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1)
        return true;
    address->any.sa_family = AF_INET;
    return inet_pton(AF_INET, text, &address->v4.sin_addr) == 1;
}

unsigned address_port(const Address *address)
{
    return ntohs(address->v4.sin_port);
}

socklen_t address_size(const Address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

static const guint8 *bytes_of(const Address *address)
{
    return address->any.sa_family == AF_INET ? (const guint8 *)&address->v4.sin_addr
                                             : address->v6.sin6_addr.s6_addr;
}

char *address_format(const Address *address)
{
    Endpoint endpoint = {.port = address_port(address)};
    inet_ntop(address->any.sa_family, bytes_of(address), endpoint.host, sizeof endpoint.host);
    return endpoint_format(&endpoint);
}

static bool is_in_range(const Address *address, const AddressRange *range)
{
    Address start;
    if (!address_parse(&start, range->start, 0) || start.any.sa_family != address->any.sa_family)
        return false;
    unsigned whole = range->bits / CHAR_BIT;
    unsigned rest = range->bits % CHAR_BIT;
    const guint8 *left = bytes_of(address);
    const guint8 *right = bytes_of(&start);
    return memcmp(left, right, whole) == 0 &&
           (rest == 0 || (left[whole] ^ right[whole]) >> (CHAR_BIT - rest) == 0);
}

AddressClass address_classify(const Address *address)
{
    Address plain = *address;
    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++) {
        if (is_in_range(address, &carriers[i])) {
            plain.any.sa_family = AF_INET;
            memcpy(&plain.v4.sin_addr, bytes_of(address) + carriers[i].bits / CHAR_BIT,
                   sizeof plain.v4.sin_addr);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (is_in_range(&plain, &ranges[i]))
            return ranges[i].class;
    }
    return ADDRESS_PRIVATE;
}

static bool set_host(Endpoint *endpoint, const char *start, size_t length)
{
    if (length > 0 && start[length - 1] == '.')
        length--;
    if (length == 0 || length >= sizeof endpoint->host || start[length - 1] == '.')
        return false;
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalnum(start[i]) && strchr("-_.:*", start[i]) == NULL)
            return false;
        endpoint->host[i] = g_ascii_tolower(start[i]);
    }
    endpoint->host[length] = '\0';
    Address numeric;
    return strchr(endpoint->host, ':') == NULL || address_parse(&numeric, endpoint->host, 0);
}

bool endpoint_parse(Endpoint *endpoint, const char *text)
{
    const char *start = text;
    const char *end =
        strchr(text, ':') == strrchr(text, ':') ? strchrnul(text, ':') : text + strlen(text);
    const char *rest = end;
    if (text[0] == '[') {
        start = text + 1;
        if ((end = strchr(text, ']')) == NULL)
            return false;
        rest = end + 1;
    }
    guint64 port = 0;
    if (*rest != '\0' &&
        (*rest != ':' || !g_ascii_string_to_unsigned(rest + 1, 10, 1, G_MAXUINT16, &port, NULL)))
        return false;
    endpoint->port = port;
    return set_host(endpoint, start, end - start);
}

char *endpoint_format(const Endpoint *endpoint)
{
    bool is_v6 = strchr(endpoint->host, ':') != NULL;
    return g_strdup_printf(is_v6 ? "[%s]:%u" : "%s:%u", endpoint->host, endpoint->port);
}

static bool covers_port(const Endpoint *entry, unsigned port)
{
    return entry->port == 0 || port == 0 || entry->port == port;
}

bool network_lists(Strings network, const Endpoint *endpoint)
{
    FOR_EACH_STRING(text, network) {
        Endpoint entry;
        if (endpoint_parse(&entry, text) && covers_port(&entry, endpoint->port) &&
            glob_match_name(entry.host, endpoint->host))
            return true;
    }
    return false;
}

bool network_admits(Strings network, const Address *address)
{
    AddressClass class = address_classify(address);
    if (class == ADDRESS_METADATA || class == ADDRESS_PUBLIC)
        return class == ADDRESS_PUBLIC;
    FOR_EACH_STRING(text, network) {
        Endpoint entry;
        if (endpoint_parse(&entry, text) && covers_port(&entry, address_port(address)) &&
            is_in_range(address,
                        &(AddressRange){entry.host, address->any.sa_family == AF_INET ? 32 : 128}))
            return true;
    }
    return false;
}
