/* Which hosts and addresses a command may reach. Nothing here touches the network. */
#pragma once

#include <netdb.h>
#include <netinet/in.h>

#include "gate/base/list.h"

typedef enum {
    ADDRESS_METADATA, /* a cloud's instance service: never reachable */
    ADDRESS_LOOPBACK,
    ADDRESS_PRIVATE, /* also link-local, multicast and reserved ones */
    ADDRESS_PUBLIC,
} AddressClass;

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

/* False unless `text` is a numeric IPv4 or IPv6 address. */
bool address_parse(Address *address, const char *text, unsigned port);
unsigned address_port(const Address *address);
socklen_t address_size(const Address *address);
/* "192.0.2.1:80" or "[2001:db8::1]:80". The caller frees it. */
char *address_format(const Address *address);

/* An IPv6 address that stands for an IPv4 one has that one's class. */
AddressClass address_classify(const Address *address);

/* A host and port as URLs and policies write them: `name`, `name:443`, `[::1]:443` or `::1`. */
typedef struct {
    char host[NI_MAXHOST]; /* in lower case, without brackets or a last dot */
    unsigned port;         /* 0 if none is given */
} Endpoint;

bool endpoint_parse(Endpoint *endpoint, const char *text);
/* The caller frees it. */
char *endpoint_format(const Endpoint *endpoint);

static inline bool host_is_localhost(const char *host)
{
    return strings_contain(STRINGS("localhost", "127.0.0.1", "::1"), host);
}

/* Whether an entry of a `network` list matches. Port 0 asks about any port. */
bool network_lists(Strings network, const Endpoint *endpoint);
/* Whether a listed host may be reached at this address: it is public, or listed itself. */
bool network_admits(Strings network, const Address *address);
