#include "gate/forge/review/entitlement.h"

static bool is_named(const ApprovalSearch *search, const Person *person)
{
    FOR_EACH_STRING(owner, search->approvers.owners) {
        if (login_equal(owner_name(owner), person->login))
            return true;
    }
    return false;
}

static bool is_owner(ApprovalSearch *search, const Person *person)
{
    if (strings_empty(search->approvers.owners) || is_named(search, person))
        return true;
    FOR_EACH_STRING(owner, search->approvers.owners) {
        g_autoptr(GError) cause = NULL;
        if (search->forge->kind->is_member(search->forge, owner_name(owner), person, &cause))
            return true;
        if (cause != NULL)
            approvals_remark(search,
                             "cannot see who is in %s; use a token that can read teams (%s)", owner,
                             cause->message);
    }
    return false;
}

/* Gitea tells only an admin's token who can write, but marks the reviews of those who can. */
static bool find_reviewer_access(ApprovalSearch *search, const Review *review, Access *access,
                                 GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (search->forge->kind->find_access(search->forge, &review->author, access, &cause))
        return true;
    *access = review->official ? ACCESS_WRITE : ACCESS_NONE;
    return error_is(cause, GATE_ERROR_DENIED) || fail_with(error, &cause);
}

bool entitlement_find_authorship(ApprovalSearch *search, const Person *person, const char **why,
                                 GError **error)
{
    if (authors_explain(search->authors, person->login) == NULL &&
        !approvals_find_authors(search, error))
        return false;
    *why = authors_explain(search->authors, person->login);
    return true;
}

static bool refuse(const char **refusal, const char *why)
{
    *refusal = why;
    return true;
}

bool entitlement_check_reviewer(ApprovalSearch *search, const Review *review, const char **refusal,
                                GError **error)
{
    if (login_equal(review->author.login, search->pull->author.login))
        return refuse(refusal, "they are the author");
    /* Any workflow of the change could have given it. */
    if (person_seems_a_bot(&review->author) && !is_named(search, &review->author))
        return refuse(refusal, "it is a bot that `review.owners` does not name");
    Access access = ACCESS_NONE;
    if (!find_reviewer_access(search, review, &access, error))
        return false;
    if (access == ACCESS_NONE)
        return refuse(refusal, "they are not known to have write access");
    if (!is_owner(search, &review->author))
        return refuse(refusal, "they are not known to be among `review.owners`");
    if (search->approvers.self && access == ACCESS_ADMIN)
        return approvals_find_authors(search, error);
    return entitlement_find_authorship(search, &review->author, refusal, error);
}

bool entitlement_check_commenter(ApprovalSearch *search, const Comment *comment,
                                 const char **refusal, GError **error)
{
    if (comment->edited)
        return refuse(refusal, "it was edited; write a new one");
    Access access = ACCESS_NONE;
    if (!search->forge->kind->find_access(search->forge, &comment->author, &access, error))
        return false;
    return access == ACCESS_ADMIN || refuse(refusal, "only an admin may accept their own change");
}
