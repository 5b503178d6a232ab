#include "inspector/options/audit_options.h"

const char *audit_check_name(unsigned check)
{
    return NAME_AT(check, "blank", "shifted", "flipped", "mirrored", "tinted", "darkened", "patch",
                   "aliased", "blurred", "blank-golden", "large-mask");
}

bool audit_check_waiver(const char *value, pxi_error *error)
{
    if (name_find(audit_check_name, value, &(unsigned){0}))
        return true;
    char *damages = NULL;
    for (audit_check kind = 0; kind < DAMAGE_KINDS; kind++)
        text_append(&damages, "%s, ", audit_check_name(kind));
    pxi_error_set(error, "expected %sblank-golden or large-mask, not '%s'", damages, value);
    free(damages);
    return false;
}

unsigned audit_waivers_resolve(const settings *given)
{
    unsigned waived = 0, check;
    FOR_EACH_VALUE (name, given, OPTION_AUDIT_ALLOW)
        if (name_find(audit_check_name, name->text, &check))
            waived |= 1u << check;
    return waived;
}
