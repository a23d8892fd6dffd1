#include "checks/tests/behavior/search/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>

#include "gate/base/clock.h"
#include "gate/base/path.h"

#define LINE_LIMIT (2 * MIB)
enum { WAIT_LIMIT_MS = 60000 };

typedef struct {
    PipeEnds pipes;
    GString *unsent, *unread;
    json_t *greeting; /* NULL while it starts */
    bool has_ended, is_hanging;
    size_t next, end; /* the experiments that it has yet to answer */
} Driver;

struct Drivers {
    Driver of[DRIVER_COUNT];
    gint64 deadline;
    json_t *base_paths, *unread;
    const GPtrArray *experiments;
    Asking asking;
    json_int_t first_number;
};

static void experiment_clear(void *data)
{
    Experiment *experiment = data;
    json_decref(experiment->input);
    for (int side = 0; side < DRIVER_COUNT; side++)
        json_decref(experiment->answers[side]);
}

Experiment *experiment_new(Value *input)
{
    return g_rc_box_dup(sizeof(Experiment), &(Experiment){input});
}

Experiment *experiment_ref(const Experiment *experiment)
{
    return g_rc_box_acquire((Experiment *)experiment);
}

void experiment_unref(Experiment *experiment)
{
    g_rc_box_release_full(experiment, experiment_clear);
}

GPtrArray *experiments_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)experiment_unref);
}

Drivers *drivers_new(gint64 deadline, const json_t *plan)
{
    signal(SIGPIPE, SIG_IGN);
    Drivers *drivers = g_new(Drivers, 1);
    *drivers = (Drivers){.deadline = deadline,
                         .base_paths = json_object_get(plan, "base_paths"),
                         .unread = json_object_get(plan, "unread")};
    for (int side = 0; side < DRIVER_COUNT; side++) {
        drivers->of[side] = (Driver){check_pipes(side), g_string_new(NULL), g_string_new(NULL)};
        fcntl(drivers->of[side].pipes.output, F_SETFL, O_NONBLOCK);
    }
    return drivers;
}

void drivers_free(Drivers *drivers)
{
    for (int side = 0; side < DRIVER_COUNT; side++) {
        g_string_free(drivers->of[side].unsent, true);
        g_string_free(drivers->of[side].unread, true);
        json_decref(drivers->of[side].greeting);
    }
    g_free(drivers);
}

static void rename_paths(Value *value, const json_t *paths)
{
    json_t *renamed = json_object_get(paths, json_get_text(value, "path"));
    if (renamed != NULL)
        json_object_set(value, "path", renamed);
    FOR_EACH_ITEM(item, value_items(value))
        rename_paths(item, paths);
}

static void ask(Drivers *drivers, int side)
{
    Driver *driver = &drivers->of[side];
    if (driver->next >= driver->end)
        return;
    json_t *inputs = json_array();
    for (size_t i = driver->next; i < driver->end; i++) {
        Value *input = ((Experiment *)drivers->experiments->pdata[i])->input;
        bool renames = side == DRIVER_BASE && json_object_size(drivers->base_paths) > 0;
        g_autoptr(Value) own = renames ? json_deep_copy(input) : json_incref(input);
        if (renames)
            rename_paths(own, drivers->base_paths);
        json_array_append_new(inputs,
                              json_pack("[IO]", drivers->first_number + (json_int_t)i, own));
    }
    g_autoptr(json_t) request =
        json_pack("{so sO* si sb}", "inputs", inputs, "unread", drivers->unread, "ms",
                  drivers->asking.limit_ms, "watches", drivers->asking.watches);
    g_autofree char *text = value_key(request);
    g_string_append_c(g_string_append(driver->unsent, text), '\n');
}

static void bound_numbers(json_t *answer)
{
    json_put_int(answer, "ms", CLAMP(json_get_int(answer, "ms"), 0, WAIT_LIMIT_MS));
    FOR_EACH_ITEM(hit, json_object_get(answer, "hits"))
        json_integer_set(hit, CLAMP(json_integer_value(hit), 0, G_MAXINT));
}

/* With `stops`, the driver has left the rest of its request. */
static void take_answer(Drivers *drivers, int side, json_t *answer, bool stops)
{
    Driver *driver = &drivers->of[side];
    bound_numbers(answer);
    ((Experiment *)drivers->experiments->pdata[driver->next++])->answers[side] =
        json_incref(answer);
    if (stops && drivers->asking.goes_on)
        ask(drivers, side);
    else if (stops)
        driver->end = driver->next;
}

static void take_line(Drivers *drivers, int side, const char *line, size_t length)
{
    Driver *driver = &drivers->of[side];
    g_autoptr(json_t) message = json_loadb(line, length, 0, NULL);
    bool is_awaited = driver->next < driver->end;
    if (answer_is(message, "ready") || answer_is(message, "ending"))
        driver->is_hanging |= text_equal(json_get_text(message, "after"), "hung");
    if (answer_is(message, "ready")) {
        g_autoptr(json_t) last = json_pack("{ss}", "is", driver->is_hanging ? "hung" : "exited");
        driver->is_hanging = false;
        json_decref(driver->greeting);
        driver->greeting = json_incref(message);
        if (is_awaited)
            take_answer(drivers, side, last, true);
    } else if (is_awaited && length > 0 && message == NULL) {
        g_autoptr(json_t) unfit =
            json_pack("{ss ss}", "is", "unfit", "message", "its result cannot be read");
        take_answer(drivers, side, unfit, false);
    } else if (is_awaited && json_is_integer(json_object_get(message, "number")) &&
               json_get_int(message, "number") ==
                   drivers->first_number + (json_int_t)driver->next) {
        take_answer(drivers, side, message, answer_is(message, "hung"));
    }
}

/* Without mounts each side has a folder of its own, which its home is in. That is no difference. */
static void rename_folder(const Drivers *drivers, GString *line)
{
    g_autofree char *head = g_strdup(drivers_home(drivers));
    g_autofree char *base =
        g_strdup(json_get_text(drivers->of[DRIVER_BASE].greeting, "home") ?: head);
    while (!text_equal(head, base) && text_equal(path_name(head), path_name(base)) &&
           path_go_up(head))
        path_go_up(base);
    if (!text_equal(head, base) && strlen(head) <= 2 * strlen(base) && strlen(base) > 1)
        g_string_replace(line, base, head, 0);
}

static void receive(Drivers *drivers, int side)
{
    Driver *driver = &drivers->of[side];
    char piece[64 * KIB];
    ssize_t size = read(driver->pipes.input, piece, sizeof piece);
    driver->has_ended |= size == 0 || (size < 0 && errno != EINTR);
    for (const char *at = piece; at < piece + size;) {
        const char *end = memchr(at, '\n', piece + size - at);
        if (driver->unread->len < LINE_LIMIT)
            g_string_append_len(driver->unread, at, (end ?: piece + size) - at);
        if (end == NULL)
            return;
        if (side == DRIVER_BASE && driver->next < driver->end &&
            driver->unread->len < LINE_LIMIT / 8 &&
            strstr(driver->unread->str, "\"results\"") != NULL)
            rename_folder(drivers, driver->unread);
        take_line(drivers, side, driver->unread->str, driver->unread->len);
        g_string_truncate(driver->unread, 0);
        at = end + 1;
    }
}

static bool is_busy(const Driver *driver)
{
    return driver->greeting == NULL || driver->next < driver->end;
}

bool drivers_await(Drivers *drivers)
{
    while (is_busy(&drivers->of[DRIVER_HEAD]) || is_busy(&drivers->of[DRIVER_BASE])) {
        struct pollfd watched[2 * DRIVER_COUNT];
        for (int side = 0; side < DRIVER_COUNT; side++) {
            const Driver *driver = &drivers->of[side];
            watched[side] = (struct pollfd){driver->pipes.input, POLLIN};
            watched[DRIVER_COUNT + side] =
                (struct pollfd){driver->unsent->len > 0 ? driver->pipes.output : -1, POLLOUT};
        }
        gint64 left = drivers->deadline - clock_ms();
        if (left <= 0 || drivers_find_ended(drivers) < DRIVER_COUNT)
            return false;
        poll(watched, G_N_ELEMENTS(watched), (int)MIN(left, WAIT_LIMIT_MS));
        for (int side = 0; side < DRIVER_COUNT; side++) {
            Driver *driver = &drivers->of[side];
            ssize_t sent =
                watched[DRIVER_COUNT + side].revents != 0
                    ? write(driver->pipes.output, driver->unsent->str, driver->unsent->len)
                    : 0;
            g_string_erase(driver->unsent, 0, MAX(sent, 0));
            if (watched[side].revents != 0)
                receive(drivers, side);
        }
    }
    return true;
}

bool drivers_restart(Drivers *drivers)
{
    if (!drivers_await(drivers))
        return false;
    for (int side = 0; side < DRIVER_COUNT; side++) {
        json_decref(g_steal_pointer(&drivers->of[side].greeting));
        g_string_append(drivers->of[side].unsent, "{\"restart\": true}\n");
    }
    return drivers_await(drivers);
}

bool drivers_restart_in_place(const Drivers *drivers)
{
    return json_get_bool(drivers->of[DRIVER_BASE].greeting, "restarts_in_place");
}

int drivers_find_ended(const Drivers *drivers)
{
    int side = 0;
    while (side < DRIVER_COUNT && !drivers->of[side].has_ended)
        side++;
    return side;
}

const char *drivers_home(const Drivers *drivers)
{
    return json_get_text(drivers->of[DRIVER_HEAD].greeting, "home") ?: "";
}

bool drivers_try(Drivers *drivers, const GPtrArray *experiments, Asking asking)
{
    if (clock_ms() >= drivers->deadline || !drivers_await(drivers))
        return false;
    drivers->experiments = experiments;
    drivers->asking = asking;
    for (int side = 0; side < (asking.watches ? DRIVER_BASE : DRIVER_COUNT); side++) {
        drivers->of[side].next = 0;
        drivers->of[side].end = experiments->len;
        ask(drivers, side);
    }
    bool is_done = drivers_await(drivers);
    for (int side = 0; side < DRIVER_COUNT; side++)
        drivers->of[side].end = 0;
    drivers->first_number += experiments->len;
    return is_done;
}
