#include "inspector/goldens/approval.h"

const char *golden_action_name(unsigned action)
{
    return NAME_AT(action, "unchanged", "created", "replaced", "added", "pinned", "confirmed",
                   "renamed", "removed");
}

static ENUM_SCHEMA(golden_action, golden_action_name);

SCHEMA(approval_entry, {"name", VALUE(approval_entry, name)},
       {"earlier", VALUE(approval_entry, is_earlier), IF_SET},
       {"action", NESTED(approval_entry, action, golden_action),
        ONLY_IF(approval_entry, has_action)},
       {"golden", VALUE(approval_entry, golden), IF_SET},
       {"renamed_from", VALUE(approval_entry, renamed_from), IF_SET},
       {"removed", LIST(approval_entry, removed, string), ONLY_IF(approval_entry, has_golden)},
       {"why", VALUE(approval_entry, why_unchanged), IF_SET},
       {"refresh", VALUE(approval_entry, refresh), IF_SET},
       {"warning", VALUE(approval_entry, warning), IF_SET},
       {"reason", VALUE(approval_entry, refusal), IF_SET});

SCHEMA(golden_move, {"from", VALUE(golden_move, from)}, {"to", VALUE(golden_move, to)});

SCHEMA(approval_report,
       {"approved", LIST(approval_report, approved, approval_entry),
        ONLY_IF(approval_report, was_tried)},
       {"refused", LIST(approval_report, refused, approval_entry),
        ONLY_IF(approval_report, was_tried)},
       {"moved", LIST(approval_report, moved, golden_move), IF_SET});

bool approval_refuse_changes(const char *folder, pxi_error *error)
{
    return pxi_fail(error,
                    "%s holds the changes between two revisions, so there is nothing to approve; "
                    "open its report.html",
                    folder);
}
