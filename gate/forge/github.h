/* The part of GitHub's API, and of its event payloads, that Gitea and Forgejo have copied. */
#pragma once

#include "gate/forge/forge.h"

void github_read_pull(const json_t *json, Pull *pull);
/* The open pull request that has this head, for an Actions event that does not say. */
bool github_find_pull(Forge *forge, const ObjectId *head, unsigned *number, GError **error);

bool github_load_pull(Forge *forge, unsigned number, Pull *pull, GError **error);
Blob *github_read_file(Forge *forge, const char *commit, const char *path, GError **error);
bool github_find_branch(Forge *forge, const char *branch, ObjectId *tip, GError **error);
CommentList *github_list_comments(Forge *forge, unsigned number, GError **error);
bool github_write_comment(Forge *forge, unsigned number, gint64 id, const char *body,
                          GError **error);
bool github_post_status(Forge *forge, const CommitStatus *status, GError **error);
StatusList *github_list_statuses(Forge *forge, const char *commit, GError **error);
ReviewList *github_list_reviews(Forge *forge, const Pull *pull, GError **error);
bool github_request_review(Forge *forge, unsigned number, const char *owner, GError **error);
bool github_find_access(Forge *forge, const Person *person, Access *access, GError **error);

bool github_find_authors(Forge *forge, const Pull *pull, Authors *authors, GError **error);
bool gitea_find_authors(Forge *forge, const Pull *pull, Authors *authors, GError **error);
ReviewList *gitea_list_reviews(Forge *forge, const Pull *pull, GError **error);
bool gitea_withdraw_dismissed(Forge *forge, GArray *withdrawn, GError **error);
json_t *gitea_read_timeline(Forge *forge, const Pull *pull, GError **error);
