#include "gate/sandbox/on_demand.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

#include "gate/base/file.h"

enum { POLL_INTERVAL_US = 10000 };

struct OnDemand {
    char *folder;
    OnDemandFill fill;
    void *data;
    GArray *leases; /* descriptors; none once the folder is filled */
    GError *error;

    GThread *thread;
    GMutex lock;
    GCond wake;
    bool stopping;
};

/* A child that is between fork and exec shares the descriptor, so closing it would not do. */
static void release(void *lease)
{
    fcntl(*(int *)lease, F_SETLEASE, F_UNLCK);
    close(*(int *)lease);
}

static void fill_and_release(OnDemand *self)
{
    self->fill(self->data, &self->error);
    g_array_set_size(self->leases, 0);
}

OnDemand *on_demand_new(const char *folder, Strings triggers, OnDemandFill fill, void *data,
                        GError **error)
{
    OnDemand *self = g_new(OnDemand, 1);
    *self = (OnDemand){g_strdup(folder), fill, data, g_array_new(FALSE, FALSE, sizeof(int))};
    g_array_set_clear_func(self->leases, release);
    bool leased = true;
    FOR_EACH_STRING(trigger, triggers) {
        int fd = open(trigger, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
        if (fd < 0) {
            fail_errno(error, "cannot make %s", trigger);
            on_demand_free(self);
            return NULL;
        }
        g_array_append_val(self->leases, fd);
        /* The usual signal would end gate. This one is ignored. */
        leased = fchmod(fd, 0444) == 0 && fcntl(fd, F_SETSIG, SIGURG) == 0 &&
                 fcntl(fd, F_SETLEASE, F_WRLCK) == 0 && leased;
    }
    if (!leased)
        fill_and_release(self);
    return self;
}

void on_demand_free(OnDemand *self)
{
    g_array_unref(self->leases);
    g_clear_error(&self->error);
    g_free(self->folder);
    g_free(self);
}

const char *on_demand_folder(const OnDemand *self)
{
    return self->folder;
}

const GError *on_demand_error(const OnDemand *self)
{
    return self->error;
}

static bool is_wanted(const OnDemand *self)
{
    for (unsigned i = 0; i < self->leases->len; i++) {
        if (fcntl(g_array_index(self->leases, int, i), F_GETLEASE) != F_WRLCK)
            return true;
    }
    return false;
}

static void *serve(void *data)
{
    OnDemand *self = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    while (!self->stopping && !is_wanted(self))
        g_cond_wait_until(&self->wake, &self->lock, g_get_monotonic_time() + POLL_INTERVAL_US);
    if (!self->stopping)
        fill_and_release(self);
    return NULL;
}

void on_demand_start(OnDemand *self)
{
    self->stopping = false;
    if (self->leases->len > 0)
        self->thread = g_thread_new("on-demand", serve, self);
}

void on_demand_stop(OnDemand *self)
{
    if (self->thread == NULL)
        return;
    g_mutex_lock(&self->lock);
    self->stopping = true;
    g_cond_signal(&self->wake);
    g_mutex_unlock(&self->lock);
    g_thread_join(g_steal_pointer(&self->thread));
}
