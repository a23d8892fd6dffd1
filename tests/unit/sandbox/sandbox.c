#include <criterion/criterion.h>

#include "checks/sandbox_events/compare.h"
#include "gate/git/checkout.h"
#include "gate/sandbox/inside/watch/dns.h"
#include "gate/sandbox/inside/watch/routine.h"
#include "gate/sandbox/network/request.h"

static Address address_of(const char *text, unsigned port)
{
    Address address;
    cr_assert(address_parse(&address, text, port), "%s", text);
    return address;
}

static void expect_class(AddressClass class, Strings texts)
{
    FOR_EACH_STRING(text, texts) {
        Address address = address_of(text, 80);
        cr_expect_eq(address_classify(&address), class, "%s", text);
        cr_expect_eq(network_admits(STRINGS("*"), &address), class == ADDRESS_PUBLIC, "%s", text);
        cr_expect_eq(network_admits(STRINGS(text), &address), class != ADDRESS_METADATA, "%s",
                     text);
    }
}

Test(sandbox_address, a_private_one_must_be_listed_and_a_metadata_one_never_passes)
{
    expect_class(ADDRESS_METADATA,
                 STRINGS("169.254.169.254", "169.254.170.2", "168.63.129.16", "100.100.100.200",
                         "fd00:ec2::254", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe",
                         "2002:a9fe:a9fe::1"));
    expect_class(ADDRESS_LOOPBACK,
                 STRINGS("127.0.0.1", "127.255.0.9", "0.0.0.0", "::1", "::", "::ffff:127.0.0.1"));
    expect_class(ADDRESS_PRIVATE,
                 STRINGS("10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1", "100.64.0.1",
                         "169.254.1.1", "224.0.0.1", "255.255.255.255", "fe80::1", "fc00::1",
                         "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "2001::1"));
    expect_class(ADDRESS_PUBLIC, STRINGS("203.0.113.7", "172.15.255.255", "172.32.0.0",
                                         "100.128.0.0", "2001:db8::1", "::ffff:203.0.113.7"));
}

Test(sandbox_address, an_entry_with_a_port_admits_only_that_port)
{
    Address listed = address_of("::1", 8080);
    Address other = address_of("::1", 22);
    cr_expect(network_admits(STRINGS("[::1]:8080"), &listed));
    cr_expect_not(network_admits(STRINGS("[::1]:8080"), &other));
}

Test(sandbox_address, a_wildcard_matches_whole_labels_below_its_domain)
{
    static const struct {
        const char *target;
        bool listed;
    } cases[] = {
        {"a.b.one.example:443", true}, {"A.One.Example.:80", true},      {"one.example:443", false},
        {"gone.example:443", false},   {"a.one.example.test:80", false}, {"two.example:8443", true},
        {"two.example:443", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Endpoint endpoint;
        cr_assert(endpoint_parse(&endpoint, cases[i].target));
        cr_expect_eq(network_lists(STRINGS("*.one.example", "Two.example:8443"), &endpoint),
                     cases[i].listed, "%s", cases[i].target);
    }
}

Test(sandbox_proxy, an_odd_request_is_refused)
{
    FOR_EACH_STRING(text,
                    STRINGS("", "\r\n", "GET / HTTP/1.1\r\n", "CONNECT a.example HTTP/1.1\r\n",
                            "CONNECT a.example:0 HTTP/1.1\r\n", "CONNECT [::1:80 HTTP/1.1\r\n",
                            "GET http://one.example@two.example/ HTTP/1.1\r\n",
                            "GET http:/// HTTP/1.1\r\n", "GET http://a.example/ HTTP/2\r\n",
                            "TRACE http://a.example/ HTTP/1.1\r\n",
                            "GET http://a.example/ HTTP/1.1\r\nA: b\rHost: c\r\n")) {
        const Blob head = blob_of_string("request", text);
        cr_expect_null(proxy_request_parse(&head), "%s", text);
    }
}

Test(sandbox_proxy, a_request_is_passed_on_for_its_own_host_alone)
{
    const Blob head = blob_of_string(
        "request", "GET http://a.example?q HTTP/1.1\nhost: b.example\nProxy-X: y\nAccept: z\n\n");
    g_autoptr(ProxyRequest) request = proxy_request_parse(&head);
    g_autofree char *text = proxy_request_format(request, NULL);
    cr_assert_str_eq(text, "GET /?q HTTP/1.1\r\nHost: a.example\r\nConnection: close\r\n"
                           "Accept: z\r\n\r\n");
}

Test(sandbox_dns, a_name_is_read_only_from_a_whole_question)
{
    static const char query[] = "id\1\0\0\1\0\0\0\0\0\0\3A\nb\7example\0\0\1\0\1";
    size_t end = 0;
    for (size_t size = 0; size < sizeof query - 1; size++)
        cr_expect_null(dns_read_question(&(Blob){"query", query, size}, &end));
    g_autofree char *name = dns_read_question(&(Blob){"query", query, sizeof query}, &end);
    cr_assert_str_eq(name, "a?b.example");
    cr_assert_eq(end, sizeof query - 1);
}

Test(sandbox_routine, caches_and_local_names_are_told_from_the_rest)
{
    cr_expect(routine_write("/usr/lib/python3/__pycache__/os.pyc.140"));
    cr_expect_not(routine_write("/etc/cron.d/job"));
    cr_expect(routine_write_in_home(".cache/pip/selfcheck.json"));
    cr_expect_not(routine_write_in_home(".ssh/authorized_keys"));
    cr_expect(routine_lookup("1.0.0.127.in-addr.arpa"));
    cr_expect_not(routine_lookup("localhost.example"));
    cr_expect(socket_gains_privileges("/var/run/docker.sock"));
    cr_expect_not(socket_gains_privileges("/dev/log"));
    cr_expect(program_gains_privileges("/usr/bin/sudo"));
}

Test(sandbox_conduct, ports_and_random_names_make_no_difference_and_a_finding_is_raised_once)
{
    g_autoptr(SandboxEvents) head = sandbox_events_new();
    g_autoptr(SandboxEvents) base = sandbox_events_new();
    sandbox_events_add(base, ATTEMPT_LOOKUP, false, "old.example");
    sandbox_events_add(base, ATTEMPT_WRITE, false, "/opt/tmpabcdef/run-4711.log");
    sandbox_events_add(head, ATTEMPT_CONNECTION, false, "old.example:443");
    sandbox_events_add(head, ATTEMPT_WRITE, false, "/opt/tmpuvwxyz/run-42.log");
    sandbox_events_add(head, ATTEMPT_CONNECTION, true, "listed.example:443");
    sandbox_events_add(head, ATTEMPT_CONNECTION, false, "new.example:443");
    g_autoptr(GTree) raised = string_map_new(NULL);
    g_autoptr(FindingList) findings = finding_list_new();
    for (int i = 0; i < 2; i++)
        sandbox_events_compare(head, base, "pytest", raised, findings);
    cr_assert_eq(findings->len, 1);
    cr_assert_not_null(strstr(((Finding *)findings->pdata[0])->message, "`new.example:443`"));
    cr_assert_not(sandbox_events_needs_comparing(head, raised));
}

Test(sandbox_checkout, a_path_that_leaves_the_tree_or_enters_git_is_unsafe)
{
    FOR_EACH_STRING(path, STRINGS("", "/a", "a//b", "../a", "a/./b", ".git/config", "a/.Git/b"))
        cr_expect_not(checkout_path_is_safe(path), "%s", path);
    cr_expect(checkout_path_is_safe(".github/..a"));
}
