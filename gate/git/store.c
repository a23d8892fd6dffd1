#include "gate/git/store.h"

#include "gate/git/libgit2.h"

bool store_text(View *view, const char *text, ObjectId *id, GError **error)
{
    git_oid oid;
    int result = git_blob_create_from_buffer(&oid, view_repository(view), text, strlen(text));
    if (!libgit2_check(result, error, "cannot store a file"))
        return false;
    *id = object_id_of(&oid);
    return true;
}
