#include "gate/git/parallel_read.h"

#include <stdatomic.h>

#include "gate/base/parallel.h"

typedef struct {
    View *view;
    const GPtrArray *items;
    atomic_size_t next;
    ReadJob job;
    const void *data;
} ReadQueue;

/* A thread that cannot open a view of its own leaves the work to the first, which needs none. */
static void drain(size_t thread, void *data)
{
    ReadQueue *queue = data;
    g_autoptr(View) own = thread > 0 ? view_open(view_directory(queue->view), NULL) : NULL;
    View *view = thread > 0 ? own : queue->view;
    for (void *item; view != NULL && (item = list_at(queue->items, queue->next++)) != NULL;)
        queue->job(item, view, queue->data);
}

void view_read_in_parallel(View *view, const GPtrArray *items, size_t first, ReadJob job,
                           const void *data)
{
    unsigned threads = MIN(g_get_num_processors(), items->len - first);
    parallel_for(threads, threads, drain, &(ReadQueue){view, items, first, job, data});
}
