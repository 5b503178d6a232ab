#include "capture/vulkan/spans.h"

void spans_report(const struct capture_host *host, const struct frame_times *frame,
                  const struct span_list *spans)
{
    layer_problem(host, "frame %u: no receiver for %zu Vulkan spans", frame->ticket.index,
                  spans->count);
}
