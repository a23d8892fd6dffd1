#include "gate/base/parallel.h"

#include <stdatomic.h>

#include "gate/base/list.h"
#include "gate/base/regex.h"

typedef struct {
    atomic_size_t next;
    size_t count;
    void (*job)(size_t index, void *data);
    void *data;
    atomic_bool pattern_limit_hit; /* in any of the threads */
} Queue;

static void *drain(void *data)
{
    Queue *queue = data;
    for (size_t index; (index = queue->next++) < queue->count;)
        queue->job(index, queue->data);
    if (!regex_check(NULL))
        queue->pattern_limit_hit = true;
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*job)(size_t index, void *data), void *data)
{
    g_auto(RegexScope) scope = regex_scope_enter();
    Queue queue = {0, count, job, data};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t i = 1; i < MIN(count, threads); i++) {
        GThread *thread = g_thread_try_new("gate", drain, &queue, NULL);
        if (thread != NULL)
            g_ptr_array_add(others, thread);
    }
    drain(&queue);
    FOR_EACH(GThread, thread, others)
        g_thread_join(thread);
    if (queue.pattern_limit_hit)
        regex_note_limit();
}
