#include "gate/sandbox/plan/plan.h"

#include <sys/mman.h>

#include "gate/base/file.h"
#include "gate/base/path.h"

Plan *plan_new(Volumes *volumes)
{
    Plan *plan = g_new0(Plan, 1);
    plan->volumes = g_ptr_array_ref(volumes);
    plan->shown = paths_new();
    plan->hidden = paths_new();
    plan->argv = paths_new();
    plan->env = paths_new();
    plan->ports = paths_new();
    plan->watched = paths_new();
    plan->snapshot_programs = paths_new();
    plan->snapshot_writes = paths_new();
    return plan;
}

void plan_free(Plan *plan)
{
    GPtrArray *lists[] = {plan->volumes,
                          plan->shown,
                          plan->hidden,
                          plan->argv,
                          plan->env,
                          plan->ports,
                          plan->watched,
                          plan->snapshot_programs,
                          plan->snapshot_writes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(plan->caller_home);
    g_free(plan->prefix);
    g_free(plan->image_root);
    g_free(plan->dir);
    g_free(plan->snapshot_folder);
    g_free(plan);
}

const Volume *plan_workspace(const Plan *plan)
{
    FOR_EACH(const Volume, volume, plan->volumes) {
        if (volume->kind == VOLUME_WORKSPACE)
            return volume;
    }
    g_assert_not_reached();
}

char *plan_locate(const Plan *plan, const char *path)
{
    return g_strconcat(plan->prefix, path, NULL);
}

/* One description of the format serves both directions. Both ends are the same binary. */
typedef struct {
    GString *out; /* NULL when reading */
    const char *in;
    size_t left;
    bool cut_short;
} Codec;

static void transfer_bytes(Codec *codec, void *bytes, size_t size)
{
    if (codec->out != NULL) {
        g_string_append_len(codec->out, bytes, (gssize)size);
    } else if (size <= codec->left) {
        memcpy(bytes, codec->in, size);
        codec->in += size;
        codec->left -= size;
    } else {
        codec->cut_short = true;
    }
}

#define TRANSFER(codec, value) transfer_bytes(codec, &(value), sizeof(value))

static size_t transfer_count(Codec *codec, size_t count)
{
    TRANSFER(codec, count);
    return codec->out != NULL ? count : MIN(count, codec->left);
}

static void transfer_text(Codec *codec, char **text)
{
    size_t size = transfer_count(codec, *text != NULL ? strlen(*text) + 1 : 0);
    if (size == 0)
        return;
    if (*text == NULL)
        *text = g_malloc0(size + 1);
    transfer_bytes(codec, *text, size);
}

static void transfer_texts(Codec *codec, GPtrArray *texts)
{
    size_t count = transfer_count(codec, texts->len);
    for (size_t i = 0; i < count; i++) {
        if (i == texts->len)
            g_ptr_array_add(texts, NULL);
        transfer_text(codec, (char **)&texts->pdata[i]);
    }
}

static void transfer_volume(Codec *codec, Volume *volume)
{
    transfer_text(codec, &volume->path);
    TRANSFER(codec, volume->kind);
    TRANSFER(codec, volume->copy_out);
    TRANSFER(codec, volume->copy_out_limit);
    transfer_texts(codec, volume->globs);
    transfer_text(codec, &volume->copied->folder);
    size_t count = transfer_count(codec, volume->layers->len);
    for (size_t i = 0; i < count; i++) {
        if (i == volume->layers->len)
            volume_push_folder(volume, NULL);
        Layer *layer = volume->layers->pdata[i];
        transfer_text(codec, &layer->folder);
        transfer_texts(codec, layer->removed);
    }
}

static void transfer_plan(Codec *codec, Plan *plan)
{
    TRANSFER(codec, plan->method);
    TRANSFER(codec, plan->caller_uid);
    TRANSFER(codec, plan->caller_gid);
    TRANSFER(codec, plan->copy_workspace);
    TRANSFER(codec, plan->online);
    TRANSFER(codec, plan->observe);
    TRANSFER(codec, plan->memory);
    TRANSFER(codec, plan->disk);
    TRANSFER(codec, plan->processes);
    TRANSFER(codec, plan->cpu_ms);
    transfer_text(codec, &plan->caller_home);
    transfer_text(codec, &plan->prefix);
    transfer_text(codec, &plan->image_root);
    transfer_text(codec, &plan->dir);
    transfer_texts(codec, plan->shown);
    transfer_texts(codec, plan->hidden);
    transfer_texts(codec, plan->argv);
    transfer_texts(codec, plan->env);
    transfer_texts(codec, plan->ports);
    transfer_texts(codec, plan->watched);
    transfer_text(codec, &plan->snapshot_folder);
    transfer_texts(codec, plan->snapshot_programs);
    transfer_texts(codec, plan->snapshot_writes);
    size_t count = transfer_count(codec, plan->volumes->len);
    for (size_t i = 0; i < count; i++) {
        if (i == plan->volumes->len)
            volumes_add(plan->volumes, NULL, VOLUME_PLAIN);
        transfer_volume(codec, plan->volumes->pdata[i]);
    }
}

int plan_encode(Plan *plan, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    transfer_plan(&(Codec){.out = bytes}, plan);
    g_auto(Fd) fd = memfd_create("plan", MFD_CLOEXEC);
    if (fd >= 0 && fd_write_all(fd, bytes->str, bytes->len))
        return g_steal_fd(&fd);
    fail_errno(error, "cannot write the sandbox's plan");
    return -1;
}

Plan *plan_decode(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (file == NULL)
        return NULL;
    g_autoptr(Volumes) volumes = volumes_new();
    g_autoptr(Plan) plan = plan_new(volumes);
    Codec codec = {.in = g_mapped_file_get_contents(file), .left = g_mapped_file_get_length(file)};
    transfer_plan(&codec, plan);
    if (codec.cut_short || codec.left != 0)
        return fail_null(error, GATE_ERROR_INPUT, "the sandbox's plan is damaged");
    return g_steal_pointer(&plan);
}
