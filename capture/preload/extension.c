#include "capture/preload/extension.h"

#include <stdatomic.h>

static const struct capture_extension none = {.name = ""};
CAPTURE_EXTENSION(none);

// The linker gathers the registrations and marks their ends.
extern const struct capture_extension *const registrations[] __asm__("__start_capture_extensions")
    __attribute__((visibility("hidden")));
extern const struct capture_extension *const
    registrations_end[] __asm__("__stop_capture_extensions") __attribute__((visibility("hidden")));

const struct capture_extension *extension_active(void)
{
    static _Atomic(const struct capture_extension *) chosen;
    const struct capture_extension *known = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (known)
        return known;
    for (const struct capture_extension *const *at = registrations; at != registrations_end; at++)
        if (strcmp((*at)->name, hook_config.tool) == 0)
            known = *at;
    if (!known) {
        hook_problem("the hook library lacks this command; it is from another build of pixinspect");
        known = &none;
    }
    chosen = known;
    return known;
}
