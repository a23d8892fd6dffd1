/* The workspace of `gate exec`: the current folder, with a repository like any other command's. */
#pragma once

#include "stages/exec/git_objects.h"

typedef struct {
    View *view; /* NULL unless the folder is the top of a checkout */
    GitObjects objects;
} CurrentFolder;

bool current_folder_add(CurrentFolder *folder, Volumes *volumes, GError **error);
void current_folder_clear(CurrentFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CurrentFolder, current_folder_clear)
