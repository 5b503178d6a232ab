#include "inspector/results/forward_report.h"

SCHEMA(forward_report, {"dropped_calls", VALUE(forward_report, dropped_calls)},
       {"frames", VALUE(forward_report, frames)}, {"reruns", VALUE(forward_report, reruns)},
       {"skipped_checks", LIST(forward_report, skipped_checks, string)},
       {"reason", VALUE(forward_report, reason), IF_SET});
