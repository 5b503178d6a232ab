#include "inspector/results/kinds.h"

#define RENAMED golden_change_name(CHANGE_RENAMED)

bool result_check_kind(const char *kind, pxi_error *error)
{
    suggestion meant = {.typed = kind};
    suggestion_offer(&meant, RENAMED);
    suggestion_offer(&meant, pxi_triage_name(PXI_TRIAGE_NOISE));
    suggestion_offer(&meant, pxi_triage_name(PXI_TRIAGE_STRUCTURE));
    for (result_status status = 0; status < STATUS_COUNT; status++)
        suggestion_offer(&meant, status_name(status));
    for (pxi_cause_kind cause_kind = 0; cause_kind < PXI_CAUSE_KINDS; cause_kind++)
        suggestion_offer(&meant, pxi_cause_name(cause_kind));
    if (meant.best)
        return strcmp(meant.best, kind) == 0 ||
               pxi_fail(error, "'%s' is no kind of result; did you mean '%s'?", kind, meant.best);
    return pxi_fail(error,
                    "'%s' is no kind of result; give noise, structure, renamed, a status such as "
                    "new, or a cause such as shifted",
                    kind);
}

static bool is_renamed(const test_result *self)
{
    return self->renamed_from || self->renamed_to;
}

static bool is_of_kind(const test_result *self, const char *kind)
{
    // Approving it would move its golden, which `--only missing` does not ask for.
    if (self->renamed_to)
        return strcmp(kind, RENAMED) == 0;
    result_status status;
    if (name_find(status_name, kind, &status))
        return result_has(self, status) || result_status_of(self) == status;
    return strcmp(kind, RENAMED) == 0 ? is_renamed(self)
                                      : strcmp(kind, pxi_triage_name(result_triage(self))) == 0;
}

static bool has_cause(const test_result *self, pxi_cause_kind kind)
{
    for (size_t index = 0; self->compared && index < self->compared->causes.count; index++)
        if (self->compared->causes.items[index].kind == kind)
            return true;
    return false;
}

bool result_is_among(const test_result *self, const string_list *kinds)
{
    bool is_given[PXI_CAUSE_KINDS] = {false};
    FOR_EACH (char *const, kind, *kinds) {
        if (is_of_kind(self, *kind))
            return true;
        for (pxi_cause_kind each = 0; each < PXI_CAUSE_KINDS; each++)
            is_given[each] |= strcmp(pxi_cause_name(each), *kind) == 0;
    }
    for (pxi_cause_kind each = 0; each < PXI_CAUSE_KINDS; each++)
        if (has_cause(self, each) && !is_given[each])
            return false;
    return self->compared && self->compared->causes.count && self->compared->fully_explained;
}

char *result_causes(const test_result *self)
{
    char *text = NULL;
    for (pxi_cause_kind kind = 0; kind < PXI_CAUSE_KINDS; kind++)
        if (has_cause(self, kind))
            text_append(&text, "%s%s", text ? " + " : "", pxi_cause_name(kind));
    return text;
}

const char *result_label(const test_result *self)
{
    result_status status = result_status_of(self);
    if (status < STATUS_DIFFERENT)
        return status_name(status);
    if (is_renamed(self))
        return RENAMED;
    if (self->change > CHANGE_CHANGED)
        return golden_change_name(self->change);
    return result_triage(self) ? pxi_triage_name(result_triage(self)) : status_name(status);
}
